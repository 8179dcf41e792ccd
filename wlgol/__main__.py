import sys

from wlgol.cli import main

sys.exit(main())
