name: Bug report
description: Something went wrong in Foundry, on Roll20 or at the practice table.
labels: [bug]
body:
  - type: dropdown
    id: host
    attributes:
      label: Where did it happen?
      options: [Foundry VTT, Roll20, The practice table]
    validations:
      required: true
  - type: dropdown
    id: rules
    attributes:
      label: Which rule set?
      multiple: true
      options: [Battle-Grid, Gridless, Intrepid Ground Grid]
  - type: textarea
    id: steps
    attributes:
      label: What did you do, what happened, and what did you expect?
      description: Say whether you were the GM or a player.
    validations:
      required: true
  - type: textarea
    id: self-check
    attributes:
      label: The self-check's report
      description: >-
        In Foundry, as the GM, choose Game Settings, Battle Zones, "Open the self-check". Run it, press "Copy the
        report", and paste that here. It names your versions and active modules. On Roll20, give the script's first
        line instead. If the self-check will not run, say so.
      render: text
    validations:
      required: true
  - type: textarea
    id: errors
    attributes:
      label: Errors
      description: Any red lines in the browser's console (F12), or in Roll20's Mod output console.
      render: text
  - type: textarea
    id: fight
    attributes:
      label: The fight
      description: >-
        If you can, export it from the panel's GM tools and attach the file. It names every unit, hidden ones too, and
        anyone can read this issue.
