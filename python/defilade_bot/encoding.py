"""The bot protocol's messages as arrays, and platoon-level actions as its orders."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Message = dict[str, Any]
Observation = dict[str, NDArray[np.float32]]

#: Rows for contacts. It must not depend on the enemy's numbers, which it would give away.
CONTACTS = 12
COMPASS = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"]
#: The length of a move by the compass, in cells.
BOUND = 12
#: Seconds for which a side remembers a contact.
REMEMBERED = 300
VOLLEYS = 3


class Platoon(NamedTuple):
    units: list[Message]
    #: Those that are on the map and in no carrier, and their middle.
    afield: list[Message]
    at: tuple[float, float]
    formation: Message


class Encoder:
    """For one side of one scenario, from its `start` message and any `turn`."""

    def __init__(self, start: Message, turn: Message, contacts: int = CONTACTS) -> None:
        self.start, self.contacts = start, contacts
        self.width, self.height = start["map"]["width"], start["map"]["height"]
        self.platoons: list[str] = list(dict.fromkeys(unit["formation"] for unit in turn["units"]))
        self.places = {objective["objective"]: objective["at"] for objective in start["objectives"]}
        self.actions = [
            "carry on",
            "halt",
            "assault the nearest contact",
            "shell the nearest contact",
            *(f"advance {way}" for way in COMPASS),
            *(f"{manner} {name}" for name in self.places for manner in ("rush", "creep to")),
        ]
        own_points = sum(start["types"][unit["kind"]]["cost"] for unit in turn["units"])
        #: A large lead: the side's own worth and all its objectives.
        self.score_scale = float(max(1, own_points + sum(it["points"] for it in start["objectives"])))
        self._last: tuple[Message, list[Platoon]] | None = None

    def observe(self, turn: Message) -> Observation:
        scores, attrition = turn["scores"], turn["attrition"]
        battle = [
            turn["t"] / (60 * self.start["minutes"]),
            scores[self.start["side"]] / self.score_scale,
            scores[self.start["enemy"]] / self.score_scale,
            attrition["lost"] / attrition["break_at"],
            len(turn["contacts"]) / self.contacts,
        ]
        contacts = sorted(turn["contacts"], key=lambda contact: -contact["last_seen"])[: self.contacts]
        contacts.sort(key=lambda contact: contact["contact"])
        objectives = zip(self.start["objectives"], turn["objectives"], strict=True)
        return {
            "battle": _table([battle], 1, 5)[0],
            "contacts": _table([self._contact(turn, contact) for contact in contacts], self.contacts, 8),
            "objectives": _table([self._objective(*both) for both in objectives], max(1, len(self.places)), 6),
            "platoons": _table([self._platoon(platoon) for platoon in self._platoons(turn)], len(self.platoons), 16),
        }

    def mask(self, turn: Message) -> NDArray[np.bool_]:
        """A row for each platoon, with whether each action would do anything. To carry on is always allowed."""
        mask = np.zeros((len(self.platoons), len(self.actions)), np.bool_)
        has_contacts, has_guns = bool(turn["contacts"]), _free_battery(turn) is not None
        for row, platoon in zip(mask, self._platoons(turn), strict=True):
            if platoon.formation["broken_until"] is None and any(not it["immobilised"] for it in platoon.afield):
                row[:] = True
                row[1:3] = bool(platoon.formation["waypoints"]), has_contacts
            row[0], row[3] = True, has_contacts and has_guns and bool(platoon.afield)
        return mask

    def orders(self, turn: Message, action: ArrayLike) -> list[Message]:
        """An action that the mask forbids does nothing."""
        choices = np.asarray(action)
        if choices.shape != (len(self.platoons),) or not 0 <= choices.min() <= choices.max() < len(self.actions):
            raise ValueError(f"an action is {len(self.platoons)} numbers from 0 to {len(self.actions) - 1}")
        chosen = zip(self._platoons(turn), choices.astype(int).tolist(), self.mask(turn), strict=True)
        orders = (self._order(turn, platoon, choice) for platoon, choice, allowed in chosen if allowed[choice])
        return [order for order in orders if order is not None]

    def _order(self, turn: Message, platoon: Platoon, choice: int) -> Message | None:
        name, (x, y) = platoon.formation["formation"], platoon.at
        if choice < 2:
            return {"order": "halt", "formation": name} if choice else None
        if choice < 4:
            to = min((contact["at"] for contact in turn["contacts"]), key=lambda at: math.dist(at, platoon.at))
            if choice == 3:
                shelling = {"battery": _free_battery(turn), "at": to, "shell": "explosive", "volleys": VOLLEYS}
                return {"order": "fire-mission", **shelling}
            path, task = "covered", "assault"
        elif choice < 4 + len(COMPASS):
            angle = math.tau * (choice - 4) / len(COMPASS)
            x, y = x + BOUND * math.sin(angle), y - BOUND * math.cos(angle)
            to, path, task = [min(max(x, 0), self.width - 1), min(max(y, 0), self.height - 1)], "quickest", "advance"
        else:
            objective, creeps = divmod(choice - 4 - len(COMPASS), 2)
            to, path, task = self.start["objectives"][objective]["at"], ("quickest", "covered")[creeps], "defend"
        return {"order": "move", "formation": name, "waypoints": [{"to": to, "path": path, "task": task}]}

    def _platoons(self, turn: Message) -> list[Platoon]:
        if self._last is None or self._last[0] is not turn:
            units: dict[str, list[Message]] = {name: [] for name in self.platoons}
            for unit in turn["units"]:
                units[unit["formation"]].append(unit)
            formations = {formation["formation"]: formation for formation in turn["formations"]}
            platoons = []
            for name, members in units.items():
                afield = [unit for unit in members if unit["status"] == "active"]
                x, y = (sum(unit["at"][axis] for unit in afield) / max(1, len(afield)) for axis in (0, 1))
                platoons.append(Platoon(members, afield, (x, y), formations[name]))
            self._last = turn, platoons
        return self._last[1]

    def _place(self, at: list[float] | tuple[float, float]) -> list[float]:
        return [2 * at[0] / self.width - 1, 2 * at[1] / self.height - 1]

    def _platoon(self, platoon: Platoon) -> list[float]:
        afield, waypoints = platoon.afield, platoon.formation["waypoints"]
        if not afield:
            return [0.0] * 16
        kinds = [self.start["types"][unit["kind"]] for unit in afield]
        alive = sum(unit["status"] == "active" or isinstance(unit["status"], dict) for unit in platoon.units)
        return [
            1.0,
            *self._place(platoon.at),
            bool(waypoints),
            *self._place(waypoints[-1] if waypoints else platoon.at),
            alive / len(platoon.units),
            *(sum(it[key] for it in afield) / len(afield) for key in ("morale", "suppression", "ammunition", "dug_in")),
            sum(unit["activity"] == "engaging" for unit in afield) / len(afield),
            sum(kind["role"] == "tank" for kind in kinds) / len(afield),
            sum(kind["class"] == "foot" for kind in kinds) / len(afield),
            platoon.formation["broken_until"] is not None,
            platoon.formation["delay"] / 120,
        ]

    def _contact(self, turn: Message, contact: Message) -> list[float]:
        identity = contact["identity"] if isinstance(contact["identity"], dict) else {}
        kind = self.start["types"].get(identity.get("identified"), {})
        return [
            1.0,
            *self._place(contact["at"]),
            contact["in_sight"],
            contact["moving"],
            (turn["t"] - contact["last_seen"]) / REMEMBERED,
            kind.get("role") == "tank" or identity.get("classified") == "tank",
            kind.get("class") == "foot" or identity.get("classified") == "infantry",
        ]

    def _objective(self, terms: Message, now: Message) -> list[float]:
        holder = {self.start["side"]: 1.0, self.start["enemy"]: -1.0, None: 0.0}[now["holder"]]
        worth = terms["points"] / self.score_scale
        return [*self._place(terms["at"]), worth, holder, now["contested"], terms["exit_for"] is not None]


def _free_battery(turn: Message) -> Message | None:
    free = (it["battery"] for it in turn["batteries"] if it["guns"] and it["volleys_left"] and not it["busy"])
    return next(free, None)


def _table(rows: list[list[float]], count: int, columns: int) -> NDArray[np.float32]:
    """From -1 to 1, and filled up with rows of zeros."""
    table = np.zeros((count, columns), np.float32)
    if rows:
        table[: len(rows)] = rows
    return np.minimum(table, 1, out=table)
