"""Arguments that several commands take."""

from typing import Annotated

from typer import Argument, Option

from sasgrade_core.storage.text import checked_encoding

_REF = "NAME, NAME@ALIAS, NAME@VERSION, or the folder of a pulled bundle."

Ref = Annotated[str, Argument(metavar="REF", help=_REF)]
ModelRef = Annotated[str, Option("--model", metavar="REF", help=_REF)]
RegistryUrl = Annotated[
    str | None,
    Option("--registry", metavar="URL", help="Folder or URL. Default: SASGRADE_REGISTRY, else your own folder."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Answers = Annotated[str, Argument(help="An answers table, or a file or folder of CREG, Mohler, SemEval or SAF.")]
ColumnNames = Annotated[
    list[str] | None,
    Option("--column", metavar="NAME=HEADER", help="Read a column from this header, as in answer='Your answer'."),
]
Encoding = Annotated[
    str | None,
    Option(
        "--encoding",
        metavar="NAME",
        parser=checked_encoding,
        help="Of files that are not Unicode, as in windows-1250. Default: detected.",
    ),
]
OutFile = Annotated[str | None, Option("--out", metavar="FILE", help="Write here, not to standard output.")]
MeasureName = Annotated[str | None, Option("--measure", metavar="NAME", help="Score with this measure.")]
Feedback = Annotated[
    int,
    Option("--feedback", metavar="N", min=0, help="Add the words of each question's N best answers to its reference."),
]
RubricFile = Annotated[
    str | None, Option("--rubric", metavar="FILE", help="Grade by the key points or levels in this table.")
]
Report = Annotated[str | None, Option("--report", metavar="FILE.html", help="Also write a self-contained page.")]
Force = Annotated[bool, Option("--force", help="Promote whatever speaks against it. This is recorded.")]
Verdicts = Annotated[
    bool, Option("--verdicts", help="Give answers that are marked right or wrong either full marks or none.")
]
Reason = Annotated[str, Option("--reason", metavar="TEXT", help="Why. It is recorded, with who you are.")]
