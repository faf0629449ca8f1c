"""Runs scripts in forks of the test process as it was before the first test, since imports take longer than they do."""

import multiprocessing
import os
import runpy
import sys

SECONDS = 300


class WarmPython:
    """Make it before any loader, thread or model exists: a fork would inherit those."""

    def __init__(self):
        self._jobs, other_end = multiprocessing.Pipe()
        self._server = multiprocessing.get_context("fork").Process(target=self._serve, args=(other_end,))
        self._server.start()
        other_end.close()

    def run(self, script, *arguments, environments):
        """One process for each set of added variables, all at once. Gives their exit statuses."""
        self._jobs.send(([str(each) for each in (script, *arguments)], [os.environ | one for one in environments]))
        return self._jobs.recv()

    def close(self):
        self._jobs.close()
        self._server.join()

    def _serve(self, jobs):
        self._jobs.close()
        while True:
            try:
                command, environments = jobs.recv()
            except EOFError:
                return
            context = multiprocessing.get_context("fork")
            processes = [context.Process(target=_run_script, args=(command, one)) for one in environments]
            for process in processes:
                process.start()
            for process in processes:
                process.join(SECONDS)
                process.kill()
                process.join()
            jobs.send([process.exitcode for process in processes])


def _run_script(command, environment):
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = command
    runpy.run_path(command[0], run_name="__main__")
