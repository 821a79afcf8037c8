"""An op may reach each limit of semantics.md, and gets a located error beyond it."""

# RUN: %python %s

import subprocess


def scan(shape="3x", element="i8", fields=1, inputs=None):
    array, inputs = f"memref<{shape}{element}>", inputs or fields

    def repeat(text, count=fields):
        return ", ".join(text.replace("#", str(i)) for i in range(count))

    def give(names):
        return f"{{ sweep.yield {names} : {repeat(element)} }}"

    return f"""func.func @f(%x: {array}, {repeat(f"%y#: {array}")}) {{
      sweep.scan ins({repeat("%x", inputs)} : {repeat(array, inputs)})
        outs({repeat("%y#")} : {repeat(array)}) dim = 0
        map ({repeat(f"%a#: {element}", inputs)}) {give(repeat("%a0"))}
        combine ({repeat(f"%l#: {element}")}, {repeat(f"%r#: {element}")}) {give(repeat("%l#"))}
      return }}"""


def plan(source):
    command = ["sweep-compile", "-", "--emit=plan"]
    return subprocess.run(command, input=source, capture_output=True, text=True)


for most, beyond, message in [
    (scan("2x" * 12), scan("2x" * 13), "rank 13, but the limit is 12"),
    # Refused before any work on its strides, which is slow.
    (scan("?x" * 12), scan("1x" * 5000), "rank 5000, but the limit is 12"),
    (scan(inputs=16), scan(inputs=17), "17 inputs, but takes 1 to 16"),
    (scan(fields=16), scan(fields=17, inputs=1), "17 outputs, but takes 1 to 16"),
    (scan("3x", "i128", 8), scan("3x", "i128", 9), "144 bytes, but the limit is 128"),
    (scan(f"{2**38}x"), scan(f"{2**38 + 1}x"), "the limit of 2^38 elements"),
]:
    assert plan(most).returncode == 0, most
    errors = plan(beyond).stderr
    assert errors.startswith("<stdin>:2:7: error: ") and message in errors, errors[:999]
