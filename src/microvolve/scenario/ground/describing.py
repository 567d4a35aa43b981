"""What `show` tells of a scenario's ground."""

from typing import Any

from microvolve.scenario.loading import Scenario


def ground_facts(scenario: Scenario) -> dict[str, Any]:
    return {"map": scenario.ground.table.model_dump(exclude_none=True)}
