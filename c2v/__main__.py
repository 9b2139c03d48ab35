import sys

from c2v.cli.flags import main

sys.exit(main())
