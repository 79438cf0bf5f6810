"""Runs Python code in a process of its own, forked from one that has imported vidcross, as imports take most of a run.

The process has real pipes, signals and exit codes. It cannot show what happens as Python starts or ends.
"""

import atexit
import gc
import json
import os
import pkgutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib import import_module
from tempfile import TemporaryDirectory

SECONDS = 120


@cache
def server():
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with theirs:
        # Python sets up its standard streams by their kind, so these are pipes like those of each fork.
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        process = subprocess.Popen(
            [sys.executable, __file__, str(theirs.fileno())], pass_fds=[theirs.fileno()], **pipes
        )
    atexit.register(process.communicate)
    atexit.register(ours.close)
    return ours


def run(code, *arguments, input=b"", encoding=None):
    """As subprocess.run would give it for `python -c code arguments`, with the output captured."""
    request = json.dumps([code, [*map(str, arguments)], os.getcwd(), dict(os.environ)])
    (its_input, stdin), (stdout, its_output), (stderr, its_errors) = os.pipe(), os.pipe(), os.pipe()
    socket.send_fds(server(), [request.encode()], [its_input, its_output, its_errors])
    for end in (its_input, its_output, its_errors):
        os.close(end)

    def read(end):
        with open(end, "r" if encoding else "rb", encoding=encoding) as file:
            return file.read()

    with ThreadPoolExecutor() as threads:
        outputs = threads.map(read, (stdout, stderr))
        with suppress(BrokenPipeError), open(stdin, "wb") as file:
            file.write(input.encode(encoding) if isinstance(input, str) else input)
        return subprocess.CompletedProcess(arguments, int(server().recv(100)), *outputs)


def warm_up():
    import vidcross.cli

    for module in pkgutil.walk_packages(vidcross.__path__, "vidcross."):
        if module.name != "vidcross.__main__":
            import_module(module.name)
    # A run loads the tables, and what is imported only on demand.
    sample = os.path.join(os.path.dirname(__file__), "../samples/feed.xml")
    with TemporaryDirectory() as folder, suppress(SystemExit):
        outputs = [f"--output={folder}/out.{ending}" for ending in ("xml", "rss", "jsonld", "csv")]
        vidcross.cli.app(["convert", sample, *outputs, "--jobs=1", "--quiet"])


def serve(client):
    """Returns in each fork, with the code to run."""
    gc.freeze()
    while True:
        request, ends, _, _ = socket.recv_fds(client, 1 << 20, 3)
        if not request:
            sys.exit()
        fork = os.fork()
        for number, end in enumerate(ends):
            if not fork:
                os.dup2(end, number)
            os.close(end)
        if not fork:
            break
        client.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]))
    client.close()
    code, sys.argv[1:], folder, environment = json.loads(request)
    os.chdir(folder)
    sys.path[0] = folder
    os.environ.clear()
    os.environ.update(environment)
    signal.alarm(SECONDS)
    return code


def main():
    status = None

    # The first to be registered runs last. What would follow, taking all modules apart, costs more than most runs.
    @atexit.register
    def leave():
        if isinstance(status, int):
            for stream in (sys.stdout, sys.stderr):
                stream.flush()
            os._exit(status)

    warm_up()
    try:
        exec(serve(socket.socket(fileno=int(sys.argv[1]))), {"__name__": "__main__"})
    except SystemExit as ending:
        status = ending.code
        raise


if __name__ == "__main__":
    main()
