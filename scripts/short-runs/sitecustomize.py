"""Python runs this at its start if the folder is on PYTHONPATH, as it is in tests.

Importing torch makes millions of objects that stay. By default, a third of its time goes on searching them for garbage.
"""

import gc

gc.set_threshold(100_000, 50, 100)
