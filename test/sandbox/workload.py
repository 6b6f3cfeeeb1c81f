"""What real projects and the probe do, all of which must work inside every sandbox."""

import asyncio
import concurrent.futures
import ctypes
import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time

for _ in range(50):
    pid = os.fork()
    if pid == 0:
        os._exit(7)
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 7

pid = os.fork()
if pid == 0:
    time.sleep(60)
os.kill(pid, signal.SIGKILL)
assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL

sleeper = subprocess.Popen(["sleep", "60"], start_new_session=True, stdout=subprocess.DEVNULL)
os.killpg(sleeper.pid, signal.SIGTERM)
assert sleeper.wait() == -signal.SIGTERM

alarms = []
signal.signal(signal.SIGALRM, lambda *_: alarms.append(1))
signal.setitimer(signal.ITIMER_REAL, 0.001)
while not alarms:
    time.sleep(0.001)

assert asyncio.run(asyncio.sleep(0, "slept")) == "slept"
with concurrent.futures.ThreadPoolExecutor(4) as threads:
    assert list(threads.map(abs, [-1, -2])) == [1, 2]
assert ctypes.CDLL(None).getpid() == os.getpid()
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(abs, [-1, -2]) == [1, 2]

with tempfile.TemporaryDirectory() as folder:
    original = os.path.join(folder, "原本")
    with open(original, "w") as file:
        file.write("text")
    os.truncate(original, 2)
    os.chmod(original, 0o750)
    os.utime(original, (1000, 2000))
    shutil.copy2(original, "copy")
    copied = os.stat("copy")
    assert (copied.st_size, copied.st_mode & 0o777, copied.st_mtime) == (2, 0o750, 2000)
    shutil.move("copy", os.path.expanduser("~/moved"))

print(json.dumps(sys.stdin.read()))
