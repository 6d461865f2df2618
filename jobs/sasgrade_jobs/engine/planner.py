"""Freezes a profile into a plan: resolves what may move, and gives each step its fingerprint."""

from collections.abc import Callable, Mapping
from functools import cache

from sasgrade_core.bundles.bundle import Bundle
from sasgrade_core.bundles.manifest import File, Manifest
from sasgrade_core.errors import InputError
from sasgrade_core.parts.toolkit import text_rules_of
from sasgrade_core.places import HubModel
from sasgrade_core.records import digest
from sasgrade_core.registry.cache import pulled_folder
from sasgrade_core.registry.versions import Registry
from sasgrade_core.text.any_language import text_rules
from sasgrade_core.text.language import TextRules
from sasgrade_jobs.config import Profile
from sasgrade_jobs.engine.fingerprint import libraries_of, rules_of, settings_of, sources_of
from sasgrade_jobs.engine.plan import Plan, Step, inherited_parts
from sasgrade_jobs.engine.workspace import Workspace
from sasgrade_jobs.inputs.files import content_checksum
from sasgrade_jobs.inputs.hub import pinned
from sasgrade_jobs.pipeline import STAGES, Stage
from sasgrade_jobs.profiles.loader import built_in_profiles
from sasgrade_jobs.wikipedia.mirror import find_dump


def freeze(
    profile: Profile, workspace: Workspace, registry: Registry, *, promote: bool | None = None, force: bool = False
) -> Plan:
    """``promote``, if given, overrules the profile."""
    if promote is not None:
        profile = profile.model_copy(update={"promote": promote})
    pretrained = {name: pinned(model) for name, model in profile.parts.items() if isinstance(model, HubModel)}
    base, base_folder = _base(profile.base, registry) if profile.base else (None, None)
    plan = Plan(
        profile=profile.model_copy(update=pretrained),
        dump=find_dump(profile.dump, workspace.has_planned) if profile.dump else None,
        base=base,
        base_folder=base_folder,
        rules=_rules(profile, base),
        steps={},
        workspace=workspace.root.url,
        registry=registry.root.url,
        force=force,
    )
    checksum = cache(content_checksum)
    for stage in STAGES.values():
        for corpus in stage.corpora(profile):
            plan.steps[_step_name(stage, corpus)] = _step(plan, stage, corpus, checksum)
    return plan


def _base(ref: str, registry: Registry) -> tuple[Manifest, str | None]:
    """Its manifest, and its folder if it was pulled."""
    if folder := pulled_folder(ref, registry.root.url):
        return Bundle.in_folder(folder).verified().manifest, folder.url
    if "/" in ref:
        raise InputError(f"The base {ref} holds no model. Fetch one with: sasgrade pull NAME --out FOLDER")
    name = ref.partition("@")[0]
    if name in built_in_profiles() and not registry.versions(name):
        raise InputError(f"The base {name} is not in {registry.root}. Build it first: sasgrade build --profile {name}")
    return registry.resolve(ref), None


def _rules(profile: Profile, base: Manifest | None) -> TextRules:
    rules = text_rules(profile.language, None)
    if base is None:
        return rules
    if base.analyzer.language != profile.language:
        raise InputError(f"{base.label} is for '{base.analyzer.language}'. Give the profile that language.")
    if set(inherited_parts(base)) <= profile.parts.keys():
        return rules
    # The base's corpus models hold terms, so texts must go on being cut into the same ones.
    return rules.model_copy(update={"terms": text_rules_of(base).terms})


def _step(plan: Plan, stage: Stage, corpus: str | None, checksum: Callable[[str], str]) -> Step:
    sources = {url: checksum(url) for url in sources_of(stage, plan.profile, corpus)}

    inputs, libraries = _inputs(plan, stage, corpus), libraries_of(stage, plan.profile)
    from_base = {name: plan.inherited(name) for name in stage.inputs if name not in inputs}
    by_kind: dict[str, Mapping[str, object]] = {
        "revision": {stage.name: stage.revision},
        "setting": settings_of(stage, plan.profile, corpus, sources.__getitem__),
        "rules": rules_of(stage, plan.rules),
        "library": libraries,
        "base": {name: _digest_of(files) for name, files in from_base.items() if files},
        "input": {name: plan.steps[step].fingerprint for name, step in inputs.items()},
    }
    if plan.dump and stage.section == "dump":
        by_kind["dump"] = {"files": digest(sorted(plan.dump.checksums().values()))}
    ingredients = {f"{kind} {name}": value for kind, values in by_kind.items() for name, value in values.items()}
    return Step(
        stage=stage.name,
        corpus=corpus,
        inputs=inputs,
        sources=sources,
        libraries=libraries,
        ingredients=ingredients,
        fingerprint=digest(ingredients),
    )


def _inputs(plan: Plan, stage: Stage, corpus: str | None) -> dict[str, str]:
    """The step that stands for each input stage that the profile has. A stage of no one corpus takes them all."""
    uses_dump = corpus is None or plan.profile.corpus(corpus).uses_dump
    inputs: dict[str, str] = {}
    for name in stage.inputs:
        if STAGES[name].per_corpus and corpus is None:
            inputs |= {step: step for step in plan.steps_of(name)}
        step = _step_name(STAGES[name], corpus)
        if step in plan.steps and (uses_dump or STAGES[name].section != "dump"):
            inputs[name] = step
    return inputs


def _digest_of(part: Mapping[str, File]) -> str:
    return digest({name: file.sha256 for name, file in part.items()})


def _step_name(stage: Stage, corpus: str | None) -> str:
    return f"{stage.name}:{corpus}" if stage.per_corpus else stage.name
