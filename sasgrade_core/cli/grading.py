"""The flags of every command that grades, and ``prompt``."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

from typer import Option

from sasgrade_core.cli.terminal import say
from sasgrade_core.errors import InputError
from sasgrade_core.grading.options import MAX_ERROR, GradingOptions, Marking
from sasgrade_core.judges.language_model.prompt import usual_template
from sasgrade_core.judges.language_model.server import BUDGET, KEY_VARIABLE, LanguageModel
from sasgrade_core.storage import Location
from sasgrade_core.storage.text import read_text

Command = Callable[..., Any]


def flags_for(name: str, make: Command, *, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Gives a command the flags of ``make`` in place of its parameter ``name``, which gets what they make."""
    flags = {flag: parameter for flag, parameter in signature(make).parameters.items() if flag not in without}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_flags(**given: Any) -> Any:
            made = make(**{flag: given.pop(flag) for flag in flags})
            return command(**given, **{name: made})

        own = [parameter for parameter in signature(command).parameters.values() if parameter.name != name]
        parameters = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in (*own, *flags.values())]
        with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        with_flags.__dict__["__signature__"] = Signature(parameters)
        return with_flags

    return decorate


def _of_judge(metavar: str | None, help: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=help, rich_help_panel="A language model as judge")


def judge_flags(
    judge: Annotated[
        str | None, _of_judge("URL", f"Send the answers to this OpenAI-compatible server. Its key is {KEY_VARIABLE}.")
    ] = None,
    judge_model: Annotated[str | None, _of_judge("NAME", "The model there.")] = None,
    judge_prompt: Annotated[str | None, _of_judge("FILE", "In place of what 'sasgrade prompt' prints.")] = None,
    judge_unsure: Annotated[
        bool, _of_judge(None, "Ask only where the chance of an error is above --max-error.", "--judge-unsure")
    ] = False,
    judge_budget: Annotated[
        int | None, _of_judge("N", f"The most answers to send. Default: {BUDGET:,}, and no limit for serve.")
    ] = None,
    judge_concurrency: Annotated[int, _of_judge("N", "The most requests at once.")] = LanguageModel.concurrency,
    judge_timeout: Annotated[float, _of_judge("SECONDS", "For each try.")] = LanguageModel.timeout,
) -> LanguageModel | None:
    if not (judge or judge_model or judge_prompt or judge_unsure or judge_budget is not None):
        return None
    if not (judge and judge_model):
        raise InputError("A judge needs both --judge URL and --judge-model NAME. There is no default for either.")
    return LanguageModel(
        judge,
        judge_model,
        prompt=read_text(Location.of(judge_prompt)) if judge_prompt else usual_template(),
        unsure_only=judge_unsure,
        budget=judge_budget,
        concurrency=judge_concurrency,
        timeout=judge_timeout,
    )


@flags_for("language_model", judge_flags)
def grading_flags(
    language_model: LanguageModel | None,
    alone: Annotated[bool, Option("--alone", help="Grade each answer without the rest of its class.")] = False,
    marking: Annotated[
        Marking, Option(help="auto is right-or-wrong on a scale of 1 with no half marks, and else partial.")
    ] = "auto",
    step: Annotated[
        float | None, Option(metavar="POINTS", help="Give points in these steps. Default: by the grades or the scale.")
    ] = None,
    same_course: Annotated[
        bool, Option("--same-course", help="New questions belong to the course that the grader was trained on.")
    ] = False,
    max_error: Annotated[
        float, Option(metavar="SHARE", help="The share of errors that you accept among the answers left to the model.")
    ] = MAX_ERROR,
    review_share: Annotated[
        float | None, Option(metavar="SHARE", help="Instead, mark just this share for review, the most doubtful.")
    ] = None,
) -> GradingOptions:
    if language_model:
        language_model.announce = say
        language_model.budget = BUDGET if language_model.budget is None else language_model.budget
    return GradingOptions(
        alone=alone,
        marking=marking,
        step=step,
        same_course=same_course,
        review_share=review_share,
        max_error=max_error,
        judge=language_model,
    )


def prompt() -> None:
    """Print the judge's prompt, to edit and pass with --judge-prompt."""
    print(usual_template(), end="")
