import sys

from toycomp.cli import main

sys.exit(main())
