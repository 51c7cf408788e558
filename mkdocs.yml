site_name: designkit
theme: readthedocs
strict: true
validation:
  links:
    not_found: info  # Links to the notebooks lead out of docs/. tests/test_docs.py follows every link.
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [.ci/study_signatures.py]
            show_source: false
            show_root_heading: true
            show_bases: false
            merge_init_into_class: true
            filters: ["!^_", "!^on_"]
nav:
  - index.md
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
