site_name: designkit
theme: readthedocs
strict: true
validation:
  links:
    not_found: info  # Links to the notebooks lead out of docs/. tests/test_docs.py follows every link.
nav:
  - index.md
  - tutorial.md
  - Questions:
      - questions/rule.md
      - questions/going-first.md
      - questions/length.md
      - questions/cards.md
      - questions/traffic.md
      - questions/skill.md
      - questions/box.md
  - writing-a-game.md
  - secrets.md
  - checking.md
  - examples.md
  - cards.md
  - boards.md
  - table.md
  - live-table.md
  - workbench.md
  - learning.md
  - lab.md
  - balance.md
  - graphs.md
  - solving.md
  - statistics.md
  - sharing.md
  - playtests.md
  - spreadsheets.md
  - The four designs: [games/fridge.md, games/on-the-turn.md, games/candyland.md, games/hot-and-fresh.md]
  - files-and-limits.md
  - reference.md
  - performance.md
  - architecture.md
