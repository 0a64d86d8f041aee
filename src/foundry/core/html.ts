/**
 * Text as HTML that Foundry's enrichers leave alone. They search text nodes after entities are decoded, so escaping
 * is not enough: each character that could open a roll, link or embed gets a node of its own.
 */
export function inertHtml(text: string): string {
  return text.replace(/[&<>"'[@:]/g, (character) => `<span>&#${character.charCodeAt(0)};</span>`);
}
