#!/usr/bin/env python3
"""Records what cuda-gdb prints on a GPU, for the debugger's tests: record_variables.py PROGRAM.cu > PROGRAM.txt

A comment `// thread N: A; up; B` asks for a stop at its line in that thread, and for the expressions' values there.
Each line of the record is a command of ours, followed for `print` by ` => ` and cuda-gdb's answer.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path


def record(program, source, line, thread, questions):
    commands = [f"break {source.name}:{line} if threadIdx.x == {thread}"]
    commands += [question if question == "up" else f"print {question}" for question in questions]
    # A condition can name `threadIdx` only once a kernel runs.
    script = ["set cuda break_on_launch application", "run", commands[0], "continue", *commands[1:]]
    words = [word for command in script for word in ("-ex", command)]
    said = subprocess.run(["cuda-gdb", "--batch", *words, program], capture_output=True, text=True, check=False)
    values = re.findall(r"^\$\d+ = (.*)", said.stdout, re.MULTILINE)
    if len(values) != sum(question != "up" for question in questions):
        sys.exit(said.stdout + said.stderr)
    print(commands[0])
    for command in commands[1:]:
        print(command if command == "up" else f"{command} => {values.pop(0)}")


def main():
    source = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        subprocess.run(["nvcc", "-G", "-g", "-arch=native", source, "-o", program], check=True)
        for line, text in enumerate(source.read_text().splitlines(), 1):
            if stop := re.search(r"// thread (\d+): (.*)", text):
                record(program, source, line, stop[1], stop[2].split("; "))


if __name__ == "__main__":
    main()
