import sys

from c2v.cli import main

sys.exit(main())
