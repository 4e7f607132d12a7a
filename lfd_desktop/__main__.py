import sys

from lfd_desktop.cli import main

sys.exit(main())
