"""The Textual interface."""

import os
import sys

# Read when Textual is imported. The kitty keyboard protocol upsets Chinese input methods. But on
# Windows Textual switches it on whatever this says, and 1 only stops it reading what then comes.
if sys.platform == "win32":
    os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "0"
else:
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
