site_name: topic-cfd
site_description: Find counterfactual statements in text
strict: true
# Plain file names, so that the built site also opens from a folder.
use_directory_urls: false

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}

hooks: [docs/site_hooks.py]
watch: [README.md, CONTRIBUTING.md, model_card.md, modeling_topic_cfd]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # The same anchors as on GitHub.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [docs/api_signatures.py]
            merge_init_into_class: true
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            docstring_section_style: list
            show_source: false
            separate_signature: true
            show_signature_annotations: true
            docstring_options: {warn_unknown_params: false, warn_missing_types: false}

# Paths start at the repository's root: see docs/site_hooks.py.
nav:
  - Home: README.md
  - Tutorials:
      - From reviews to a report: docs/tutorial-analyst.md
      - Train and test a model: docs/tutorial-researcher.md
  - How-to guides:
      - Analyse reviews: docs/analyzing.md
      - Detect counterfactuals: docs/detecting.md
      - Estimate rates: docs/rates.md
      - Label sentences: docs/labelling-guide.md
      - Train a model: docs/training.md
      - Use and share a model: docs/sharing.md
      - Compare systems: docs/experiments.md
  - Reference:
      - Command line: docs/command-line.md
      - Python API: docs/api.md
      - Input data: docs/data.md
      - Output files: docs/outputs.md
      - Compatibility: docs/compatibility.md
      - Ready detectors: model_card.md
      - Ready wish models: wish_model_card.md
      - Examples: examples/README.md
  - Background:
      - The model: docs/method.md
      - How wishes are ranked: docs/wish-method.md
      - Results: docs/results.md
      - Performance: docs/performance.md
      - Benchmarks: benchmarks/README.md
  - Development:
      - Architecture: docs/architecture.md
      - Contributing: CONTRIBUTING.md
      - Changelog: CHANGELOG.md

not_in_nav: |
  /benchmarks/
  /recipes/
  /examples/data/
