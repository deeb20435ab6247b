"""Keys as a Windows terminal sends them, put through Textual's own reader."""

import subprocess
import sys

import pytest

KITTY = r"""
import os, sys
os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
import tutor
real, sys.platform = sys.platform, "win32"
import tutor.ui
sys.platform = real
from textual._xterm_parser import XTermParser
print(*(event.key for event in XTermParser().feed("\x1b[27u\x1b[99;5u")))
"""
INPUT_METHOD = r"""
import ctypes, threading
from textual.drivers import win32
from tutor.ui import terminal
done, keys = threading.Event(), []

def read(handle, records, most, count):
    record = records._obj[0]
    record.EventType, key = 1, record.Event.KeyEvent
    key.bKeyDown, key.dwControlKeyState, key.uChar.UnicodeChar = 1, 0x30, "\uff08"  # Shift, NumLock
    count._obj.value = 1
    done.set()

win32.KERNEL32.ReadConsoleInputW, win32.wait_for_handles = read, lambda handles, timeout: handles[0]
terminal.keep_input_method_text()
win32.EventMonitor(None, None, done, keys.append).run()
print(*(ord(key.character) for key in keys))
"""


def printed(code):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert not result.stderr
    return result.stdout.split()


def test_escape_and_ctrl_c_are_understood_in_the_protocol_that_windows_terminals_switch_to():
    assert printed(KITTY) == ["escape", "ctrl+c"]


@pytest.mark.skipif(sys.platform != "win32", reason="it needs the Windows driver")
def test_a_full_width_bracket_typed_with_shift_arrives():
    assert printed(INPUT_METHOD) == [str(ord("（"))]
