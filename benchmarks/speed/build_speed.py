"""All English parts to tf-idf and LSA, cold, beside gensim."""

from tempfile import TemporaryDirectory

from benchmarks.data import HERE, english_parts, new_folder
from benchmarks.tables import write_costs
from benchmarks.timing import LONG_RUNS, command_cost


def main() -> None:
    with TemporaryDirectory() as scratch:

        def build() -> list[object]:
            places = ["--workspace", new_folder(scratch), "--registry", new_folder(scratch)]
            return ["sasgrade", "build", "--profile", HERE / "all-articles.toml", *places]

        ours = command_cost(build)
        peer = command_cost(
            lambda: ["python", HERE / "speed/gensim_build.py", new_folder(scratch), *english_parts()], LONG_RUNS
        )
    write_costs("build", {"gensim `WikiCorpus`, `TfidfModel`, `LsiModel`": peer, "`sasgrade build`": ours})


if __name__ == "__main__":
    main()
