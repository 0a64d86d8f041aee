/** A question that is not asked again while it is open. */
export class OneDialog {
  private isOpen = false;

  /** Undefined if it is open already. */
  async ask<Answer>(question: () => Promise<Answer>): Promise<Answer | undefined> {
    if (this.isOpen) return undefined;
    this.isOpen = true;
    try {
      return await question();
    } finally {
      this.isOpen = false;
    }
  }
}
