"""The engine's process. It reads its job from the first line of input, and prints the result."""

import os
import signal
import sys
import threading

from actions.model.engines import engine_named, extra_of
from actions.model.job import Ending, EngineJob, Problem
from actions.model.meter import LimitReachedError
from actions.model.quick_imports import make_imports_quick


def work(job: EngineJob) -> Ending:
    try:
        ending: Ending = engine_named(job.engine).run(job)
    except LimitReachedError as limit:
        return Ending(problem=limit.problem)
    except ImportError:
        extra = extra_of(job.engine)
        detail = f"Install onrecord with the extra `{extra}`, and any package that the provider needs."
        return Ending(problem=Problem(code="engine-missing", detail=detail))
    except Exception as error:  # Each engine has its own, and a traceback could quote Slack.
        return Ending(problem=Problem.of_the_model(type(error).__name__))
    return ending


def _end_with_the_job() -> None:
    """The job holds our input open for as long as it lives."""
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    make_imports_quick()
    given = EngineJob.model_validate_json(sys.stdin.buffer.readline())
    threading.Thread(target=_end_with_the_job, daemon=True).start()
    print(f"\n{work(given).model_dump_json()}", flush=True)
    os._exit(0)  # Tidying up takes seconds, and the job ends whatever is left.


if __name__ == "__main__":
    main()
