"""A rubric in the body of a request."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from sasgrade_core.answers.formats.rubric_table import parse_scale
from sasgrade_core.answers.rubric import MAX_WORDING_CHARACTERS, MAX_WORDINGS, KeyPoint, Level, Rubric

Wording = Annotated[str, Field(max_length=MAX_WORDING_CHARACTERS)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class KeyPointBody(Body):
    key_point: Wording | Annotated[list[Wording], Field(max_length=MAX_WORDINGS)] = Field(
        description="A statement, or several wordings of it."
    )
    points: float = Field(1, description="Negative for a misconception.")
    point_id: Wording = ""
    group: Wording = ""
    hint: Wording = ""

    def record(self) -> KeyPoint:
        wordings = (self.key_point,) if isinstance(self.key_point, str) else tuple(self.key_point)
        return KeyPoint(wordings, self.points, self.point_id, self.group, self.hint)


class LevelBody(Body):
    level: float
    description: Wording
    criterion: Wording = ""
    name: Wording = ""


class RubricBody(Body):
    """Either key points or levels."""

    key_points: list[KeyPointBody] = Field(default_factory=list, max_length=MAX_WORDINGS)
    group_max: dict[str, float] = Field(default_factory=dict, max_length=MAX_WORDINGS)
    scale: Wording = Field("", description="From points to grades, as in 1=1; 3=2; 4=3.")
    levels: list[LevelBody] = Field(default_factory=list, max_length=MAX_WORDINGS)

    def record(self) -> Rubric:
        levels = tuple(Level(stated.level, stated.description, stated.criterion, stated.name) for stated in self.levels)
        key_points = tuple(point.record() for point in self.key_points)
        return Rubric(key_points, self.group_max, parse_scale(self.scale), levels)
