"""The real `greenroom` command, in a show's folder of its own."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.bench import copy_show_files
from tests.support.delivered import as_delivered
from tests.support.servers import stop_process, wait_until

COMMAND = str(Path(sys.executable).with_name("greenroom"))


class Greenroom:
    nursery = None
    """While one is set, commands are forked from it. Without it, each is a cold start of the script."""

    def __init__(self, home, *, with_show=True, **settings):
        self.home = home
        # The nightly check would make what a command does depend on the hour.
        usual = {
            "GREENROOM_UNDO_SECONDS": "0",
            "GREENROOM_SPOT_CHECK_RATE": "0",
            "GREENROOM_CHECK_TIME": "off",
        }
        self.settings = usual | settings
        if with_show:
            copy_show_files(home)

    @property
    def env(self):
        ours = {
            "GREENROOM_HOME": self.home,
            "GREENROOM_BIND": "127.0.0.1",
            "TMPDIR": self.home,
        } | self.settings
        return os.environ | {name: str(value) for name, value in ours.items()}

    @property
    def _forks(self):
        return self.nursery and self.nursery.suits(self.env)

    def attempt(self, *arguments, typed=""):
        if self._forks:
            return self.nursery.run(arguments, self.env, typed)
        command = [COMMAND, *map(str, arguments)]
        return subprocess.run(command, env=self.env, input=typed, capture_output=True, text=True, timeout=300)

    def __call__(self, *arguments, typed=""):
        done = self.attempt(*arguments, typed=typed)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def json(self, *arguments):
        return [json.loads(line) for line in self(*arguments, "--json").splitlines()]

    def complaint(self, *arguments):
        """The one sentence with which the command refuses."""
        done = self.attempt(*arguments)
        assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
        return done.stderr

    def ingest(self, *mails):
        folder = self.home / "incoming"
        folder.mkdir(exist_ok=True)
        for mail in mails:
            (folder / f"{len(list(folder.iterdir())):04}.eml").write_bytes(as_delivered(mail))
        return self("ingest", folder)

    @property
    def states(self):
        return [case["state"] for case in self.json("list")]

    @contextmanager
    def running(self):
        log = self.home / "service.log"
        with log.open("w") as output:
            if self._forks:
                process = self.nursery.start(["run"], self.env, log)
            else:
                process = subprocess.Popen([COMMAND, "run"], env=self.env, stdout=output, stderr=output)
        try:
            wait_until(
                lambda: process.poll() is not None or '"running"' in log.read_text(), "the service", 120
            )
            assert process.poll() is None, log.read_text()
            yield process
        finally:
            stop_process(process)
