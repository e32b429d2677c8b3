import subprocess
import sys

import pytest

CODE = """
import resource
from crawler.net.open_files import room_for_connections
resource.setrlimit(resource.RLIMIT_NOFILE, {limits})
print(room_for_connections(), resource.getrlimit(resource.RLIMIT_NOFILE)[0])
"""


@pytest.mark.parametrize(("limits", "room", "soft"), [((256, 1024), 832, 1024), ((256, 256), 64, 256)])
def test_the_soft_limit_is_raised_and_files_are_left_for_other_uses(limits, room, soft):
    printed = subprocess.check_output([sys.executable, "-c", CODE.format(limits=limits)], text=True)
    assert printed.split() == [str(room), str(soft)]
