"""The web app. Start it with: streamlit run app.py"""

from c2v.ui import shell

shell.run()
