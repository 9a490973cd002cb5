"""`streamlit run frontend/app.py`"""

import sys
from pathlib import Path

# Streamlit puts only this folder on the path, and runs this file again at each click.
if (root := str(Path(__file__).resolve().parents[1])) not in sys.path:
    sys.path.append(root)

from frontend.page import draw_page

draw_page()
