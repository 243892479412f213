"""Has three bots play Arena over loopback, one of them joining late, and has others turned away.

Usage: python3 together.py ARENA [JOINERS_ARENA]
"""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

PATIENCE_SECONDS = 120


def main(hosts_arena: str, joiners_arena: str) -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        key, wrong = Path(folder, "key"), Path(folder, "wrong")
        key.write_bytes(os.urandom(32))
        wrong.write_text(os.urandom(32).hex(), encoding="ascii")

        def start(arena: str, *words: object) -> "subprocess.Popen[str]":
            command = [arena, "--headless", "--threads", "1", *map(str, words)]
            game = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            running.enter_context(game)
            running.callback(game.kill)
            return game

        def read_until(game: "subprocess.Popen[str]", text: str) -> str:
            for line in game.stdout or ():
                if text in line:
                    return line
            sys.exit(f"The host never said '{text}'.")

        def expect_refusal(text: str, *words: object) -> None:
            game = start(joiners_arena, *words)
            output = game.communicate(timeout=PATIENCE_SECONDS)[0]
            if game.returncode == 0 or text not in output:
                sys.exit(f"{words} ended with {game.returncode}, and did not say '{text}':\n{output}")

        host = start(hosts_arena, "--host", 0, "--players", 2, "--key", key, "--frames", 300, "--enemies", 200)
        port = read_until(host, "Hosting on port").split()[-1].rstrip(".")
        join = ("--join", f"127.0.0.1:{port}")
        expect_refusal("refused the key", *join, "--key", wrong)
        expect_refusal("is already in use", "--host", port)
        expect_refusal("not an address with a port", "--join", "127.0.0.1")
        expect_refusal("excludes", *join, "--record", Path(folder, "run"))
        early = start(joiners_arena, *join, "--key", key, "--name", "Ada", "--frames", 5, "--seed", 9)
        read_until(host, '"Ada" joined at step 0.')
        late = start(joiners_arena, *join, "--key", key, "--name", "Bob")
        if read_until(host, '"Bob" joined').endswith("step 0.\n"):
            sys.exit("The third player was not late.")

        endings = {"".join(list(game.stdout or ())[-2:]) for game in (host, early, late)}
        statuses = [game.wait(PATIENCE_SECONDS) for game in (host, early, late)]
        ending = min(endings)
        if any(statuses) or len(endings) != 1 or "step 300, 3 heroes" not in ending or "0 desyncs\nhash " not in ending:
            sys.exit(f"The three ended with {statuses}, and said: {endings}")
        print(ending, end="")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[-1])
