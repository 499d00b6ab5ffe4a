# conda env create -f environment.yml && conda activate toycomp && toycomp lab
name: toycomp
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - pygraphviz  # Brings Graphviz. pyproject.toml lists every dependency, with its bounds.
  - pip
  - pip:
      - -e .
