"""Stands in for the `spaces` package on ZeroGPU, with a forked worker that runs on the CPU.

As there: `cuda` can be named before Gradio launches, calls and results are pickled, and a visitor's quota is
checked against the declared duration. The quota, in seconds, is in `quota.txt` in `QUOTA_FOLDER`; each
call takes one, and is noted in `calls.txt`.
"""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import gradio as gr
from gradio.context import LocalContext

from pipeline.perception import perceiver

FOLDER = Path(os.environ["QUOTA_FOLDER"])
tasks = []


def note(text):
    with (FOLDER / "calls.txt").open("a") as notes:
        print(text, file=notes)


def on_pretend_cuda(self, device, build=perceiver.Perceiver.__init__):
    note(f"models on {device.type}")
    build(self, perceiver.torch.device("cpu"))


def noted_launch(*arguments, launch=gr.Blocks.launch, **options):
    note("launch")
    return launch(*arguments, **options)


def run_task(number, arguments):
    return tasks[number](*arguments)


def GPU(duration):
    def decorate(task):
        tasks.append(task)
        number = len(tasks) - 1

        def call(*arguments):
            left = int((FOLDER / "quota.txt").read_text())
            if left < duration:
                note("refused")
                raise gr.Error("You have exceeded your ZeroGPU quota.", print_exception=False)
            (FOLDER / "quota.txt").write_text(str(left - 1))
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as worker:
                result = worker.submit(run_task, number, arguments).result()
            note("lent to a visitor" if LocalContext.request.get(None) else "lent to the app")
            return result

        return call

    return decorate


perceiver.Perceiver.__init__, gr.Blocks.launch = on_pretend_cuda, noted_launch
