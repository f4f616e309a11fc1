"""The words for The Twilight War's events and refusals.

An event's facts go to every device that gets its words. So give it only the facts that its words show, and use
another kind for a seat that may know less.
"""

from collections.abc import Sequence

from engine.core.events import Event, EventKind, ReasonKind
from engine.games.twilight_war.data.book import OP, CounterKind


class Told(EventKind):
    # Phases
    PLAYERS_SEATED = "{count} players."
    SET_UP_BEGUN = "Set up the {title}."
    PHASE_BEGUN = "Phase {phase}: {title}."
    PHASE_ENDED = "The {side} have finished."
    FAULTS_OVERRULED = "Players' call, in spite of this: {faults}"
    NOT_DONE = "Not done. {reasons}"
    RECOVERED = "{figure} recovers."
    ASK_WHICH_GOES = "{fault} Which goes?"
    EXCESS_LEFT = "{fault} The owner removes the excess at the end of their own phase."
    EXCESS_REMOVED = "{place} is overstacked. Take {figure} off."
    GAME_ENDED = (
        "The last turn is over. Espionage {espionage} of {target}: the target is {is_met:if|met|not met}. "
        "Resistance Points: FFI {ffi}, FTP {ftp}. Your rulebook says who has won."
    )

    # The Invasion and the tiles
    INVASION = "turn {turn}, at {area}, strength {strength}, needs {espionage} Espionage Points ({ours:if|ours|yours})"
    ASK_INVASION_TURN = "The tile's turn?"
    ASK_INVASION_AREA = "Its Invasion Area?"
    ASK_INVASION_STRENGTH = "Its strength?"
    ASK_INVASION_ESPIONAGE = "The Espionage Points that it needs?"
    INVASION_NOTED = "Your Invasion: {invasion}."
    INVASION_PICKED = "The Allies have picked their Invasion tile."
    INVASION_LANDED = "The Invasion lands: {invasion}. This turn is the last."
    INVASION_OPPOSED = "Germans there: strength {units}, and forts {forts}. The players resolve it."
    TILES_DEALT = "Each player gets {count} tiles."
    TILE_DRAWN = "The {side} draw a tile."
    TILE_SEEN = "It is tile {tile}."
    OWN_TILE_DRAWN = "Draw it from your own."
    TILE_PLAYED = "The {side} play tile {tile}. What it does is the players' call."
    OWN_TILE_PLAYED = "The {side} play a tile. What it does is the players' call."

    # Placing
    ASK_LOCATION = "{figure} is on a border. Where is it?"
    PLACED = "{figure} is placed in {place}.{authority}"
    PLACED_FACE_DOWN = "A counter is placed face down in {place}.{authority}"
    BY_CALL = " Players' call."
    BY_RESULT = " Players' result."
    PLACED_INSTEAD = "{figure} is placed in {place} instead."
    ASK_TRACK_LEAST = "Turn {turn} on your Turn Track: {kind} counters, at least?"
    ASK_TRACK_MOST = "Turn {turn} on your Turn Track: {kind} counters, at most?"
    ASK_TRACK_TOTAL = "Turn {turn} on your Turn Track: counters in all, at most?"

    # Activating
    ASK_NUMBER = "{profile}: enter its {number:lower}."
    ASK_TO_LEAD = "May the special team lead {figures:list}? That is all their acting for this turn."
    ASK_TO_CARRY = "May the {side} take {figures:list} along?"
    ACTIVATOR_SHOWN = "{profile} is shown in {place}, then turned down again."
    ACTIVATOR_WAS_SHOWN = "Their activator was shown in {place}, then turned down again."
    STACK_SPLIT = "Next to move: {figures:list}."

    # Moving
    SHIFTED = "{figures:list}: shifted within {place}, at no cost."
    MOVED = "{figures:list}: {move}."
    MOVED_FACE_DOWN = "{count:count|counter}: {move}."
    MOVE_BY_CALL = "put in {place}. Players' call"
    MOVE_BY_WAY = "to {place}, {way}"
    WAY_DIRECT = "directly{by_rail:if|, by rail}"
    WAY_THROUGH = "by way of {stops}{by_rail:if|, by rail}"
    ASK_WAY = "Which way did {figure} go?"
    WAY_OPTION = "{stops}{by_rail:if|, by rail}"
    WAY_PAST_ENEMY = "{cost}, past {places:list}"
    WAY_PAST_NOBODY = "{cost}, past nobody"
    LEFT_BEHIND = "Leave {figure} in {place}: {why}."
    MOVE_PAID = "That costs {cost}."
    HALTED = "The ambush halts them. Put them in {place}."

    # Operations
    OPERATION = "{operation:capital} {places}"
    OPERATED = "{figures:list}: {operation}, for {cost}."
    ASK_RESULT = "{question} Players' result:"
    ASK_OPERATION = "{operation}."
    NOTHING_FOUND = "Nothing found"
    ALL_FOUND = "All found"
    SOME_FOUND = "Some found"
    OWNER_TURNS_UP = "Their owner now turns those face up."
    IT_FAILED = "It failed"
    IT_IS_CUT = "It is cut"
    IT_IS_MENDED = "It is mended"
    RAIL_CHANGED = "The line from {start} to {end} is {is_cut:if|cut|open again}."
    ASK_RESISTANCE_POINTS = "Resistance Points for the {side}, from your chart. Players' result:"
    SCORE_CALLED = "Players' call: {track} {change:+}."
    RAIL_CALLED = "Players' call:"

    # Entering a location that the enemy holds
    GERMANS_ENTER = "Germans enter {place}. An Ambush is free."
    FREE_SEARCH = "Counters enter {place}. Search on Entry{may_ambush:if| or Ambush} is free."
    FREE_AMBUSH = "Counters enter {place}. Ambush is free."
    NO_AMBUSH = "No ambush"
    AMBUSH = "Ambush"
    LET_THEM_BE = "Let them be"
    SEARCH_FAILED = "Searched: nothing found"
    SEARCH_SUCCEEDED = "Searched: found"
    TURNED_UP = "Turn up: {profile}."

    # Combat
    GERMAN_STRENGTH = "Germans: {strength}."
    SUPPLIED_STRENGTH = "Against them: {strength}; supplied, so no modifier (book)."
    UNSUPPLIED_STRENGTH = "Against them: {strength}; no supply, so {modifier} (book)."
    HIDDEN_STRENGTH = "Against them: {modifier}, unless they show a supply (book)."
    SUPPLY_MODIFIER = "{germans_attack:if|+2 to the German attack|-2 to their attack}"
    STRENGTH = "strength {total}{bonuses}"
    LEADER_BONUS = ", {profile}'s bonus {total}"
    TOTAL = "{number}{is_ours:if| (ours)}"
    NOT_ENTERED = "not entered"
    ASK_COMBAT = "{combat:capital} in {place}."
    NO_EFFECT = "No effect"
    LOSSES = "Losses or retreats"
    STARRED_LOSSES = "Losses, with a * result"
    OWNERS_APPLY_LOSSES = "Each owner now taps the counters that are lost, disrupted or moved."

    # Results
    RESULT = "Players' result: {figure} in {place} is {change}."
    RESULT_FACE_DOWN = "Players' result: a counter in {place} is {change}."
    ELIMINATED = "eliminated"
    DISRUPTION = "{is_disrupted:if|disrupted|no longer disrupted}"
    FACING = "{is_face_up:if|face up|face down}"
    CAPTURED = "{by_players:if|Players' result: }{profile} is captured in {place}. Take it off."
    ASK_INTERROGATION = "Interrogation of the {profile}."
    BACK_TO_POOL = "Back to the pool"
    OUT_OF_GAME = "Out of the game for good"
    INTERROGATED = "If it named others, their owners turn them face up."
    NO_CAPTIVES = "Nobody has been captured."

    # Spies and fugitives
    ESPIONAGE_ROLL = "{figure} in {place}"
    ASK_CITY_VALUE = "Enter the espionage value of {place}."
    SPY_SUCCEEDED = "A spy succeeds in {place}: Espionage +{value} ({origin}). Show it, and take it off."
    ASK_WHERE_SPY_FLEES = "{figure} has lost its escort. Where does it flee?"
    SPY_FLED = "Put {figure} in {place}."
    FUGITIVE_LOST = "{figure} has lost its escort. Take it off, to the pool."
    ASK_FUGITIVE_VALUE = "Enter the value on {figure}."
    FUGITIVE_ESCAPED = "A fugitive gets away at {place}: {side} +{value} ({origin}). Take it off."

    # Editing the map
    ASK_ENTRY_COST = "Operation Points to enter {place}?"
    ASK_ESPIONAGE_VALUE = "Espionage value of {place}?"
    LINK_EDITED = "{place} and {other} are {is_joined:if|now|no longer} {by_rail:if|joined by rail|adjacent}."


class Why(ReasonKind):
    # Seats and actions
    NO_SUCH_NUMBER = "A counter has no such number."
    NOT_YOUR_COUNTER = "That is not one of your counters."
    HOST_GIVES_TAGS = "Tags are given out on the host's page."
    NOT_YOUR_PHASE = "This is for the {side} to do."

    # Phases and tiles
    NO_MAP = (
        "This game needs a map. Trace its Areas, Cities and rails in the guide's Terrain step, or pick our scenario."
    )
    BAD_SEATING = "Two to four players are seated before the Invasion tile is picked."
    INVASION_FIRST = "The Allies pick their Invasion tile first."
    INVASION_PICKED_ONCE = "The Invasion tile is picked once, at the start."
    NOT_TIME_TO_DRAW = "Tiles are drawn in phase 6."
    ALREADY_DRAWN = "One tile is drawn a turn."
    HAND_FULL = "The Allied player holds only {count}."
    DECK_EMPTY = "No tiles are left."
    NOT_TIME_TO_PLAY = "Tiles are played in phase 6, before the draw."
    TILE_NOT_HELD = "That tile is not in this hand."

    # Placing
    NOT_IN_A_LOCATION = "That is off the map. Put it in an Area, a City or a Junction."
    NO_SUCH_COUNTER = "There is no such counter to place."
    MAP_FULL = "The map holds at most {count} counters."
    NOT_PLACED_NOW = "{profile} is not placed in this phase. The menu can bring one on, as the players' call."
    POOL_EMPTY = "Every {profile} of the set is in play."
    NOT_TIME_FOR_TRACK = "The Turn Track is entered in phase 1."
    TRACK_LIMIT = "The Turn Track allows {count} of these this turn."
    TRACK_TOTAL = "The Turn Track allows {count} counters in all this turn."
    TRACK_SHORT = "Still to place: {count} {kind}."
    NEVER_IN_CITY = "A special team or spy is never placed in a City."
    SECOND_SPY = "{place} has a spy already."
    SUPPLY_MISPLACED = "A supply goes in an Area that holds Resistance units."
    FUGITIVE_MISPLACED = "A fugitive goes in a City, or in an Area that is no Invasion Area."
    FUGITIVE_WITH_GERMANS = "A fugitive is never placed with Germans."
    DEPOT_MISPLACED = "A depot goes in a City or Junction of its own."
    GESTAPO_ALONE = "Gestapo are placed with a stack."

    # The set-up
    TEAM_OUTSIDE_AREA = "A team starts in an Area."
    SECOND_TEAM = "Only one team starts in {place}."
    LEADER_ALONE = "The Leader starts with one of its teams."
    NOTHING_PLACED = "The {side} have placed nothing."
    COUNTER_OFF_MAP = "{figure} is off the map."
    ARRIVES_LATER = "{figure} stays off at the start."
    SET_UP_SHORT = "Still to place: {count} of {profile}."
    WRONG_FORCE = (
        "The {side} start with {needed} teams and 1 Leader, and have {teams:count|team} and {leaders:count|Leader}."
    )
    ALLIED_AT_START = "{figure}: no Allied unit starts on the map."

    # Stacking
    TOO_MANY_DEPOTS = "{place} may hold {is_area:if|no depot|only one depot}."
    OVERSTACKED = "{place} holds {count} units, and the limit is {limit}."

    # Moves, operations and results
    NO_WAY = "No way leads from {start} to {end}."
    NO_OTHER_WAY = "Only the last move can be given another path."
    NO_SUCH_OPERATION = "There is no such operation."
    OPERATION_NOT_OPEN = "{operation} is not open to them."
    NOT_CAPTURABLE = "Only a spy or a Resistance Leader is captured."
    NOT_TIME_TO_INTERROGATE = "Captives are interrogated in phase 8."
    COUNTER_STUCK = "{figure}: {why}."

    # Clauses: why a counter cannot act
    FORT = "a fort never moves"
    RIDER = "it has no OP, and only rides with a unit"
    NOT_ITS_PHASE = "this is not its operations phase"
    DISRUPTED = "it is disrupted"
    ALREADY_LED = "a special team has led it this turn"
    BEGAN_WITHOUT_TEAM = "it did not begin the phase with a special team"
    BEGAN_WITHOUT_ACTIVATOR = "it did not begin the phase with a Leader of its faction or a special team"
    CAME_LATE = "it came after the start"
    FINISHED = "it finished when another unit began"
    NO_POINTS = "it has no OP left"
    TOO_FEW_POINTS = "that takes {cost}, and it has {left} left"
    NEEDS_SPECIAL_TEAM = "in this phase it acts only with a special team"
    NO_CONSENT = "the {side} said no"

    # Clauses: why a counter cannot come along
    DEPOT_IN_AREA = "a depot stands only in a City or Junction"
    RIDES_WITH_ANOTHER = "it rides with one stack for the whole phase"
    FUGITIVE_NEEDS_FACTION = "only the FFI and FTP move fugitives"
    FUGITIVE_NEEDS_ESCORT = "it needs a combat unit as its escort"
    SPY_NEEDS_ESCORT = "a spy moves only with a Resistance combat unit"
    SPY_THERE = "{place} has a spy already"

    # Editing the map
    OFF_THE_MAP = "That is off the map."
    NOTHING_TO_EDIT = "Pick a location to edit first."
    SAME_LOCATION = "Tap another location."
    RAIL_TO_AREA = "A rail joins Cities and Junctions."


def points(quarters: int) -> str:
    """Write quarters of an Operation Point as in "2¼ OP"."""
    whole, part = divmod(quarters, OP)
    fraction = ("", "¼", "½", "¾")[part]
    return f"{fraction} OP" if part and not whole else f"{whole}{fraction} OP"


def kind_name(kind: CounterKind) -> str:
    return kind.replace("-", " ")


def operation_name(operation: str, places: Sequence[str]) -> Event:
    return Told.OPERATION(operation=operation, places=" to ".join(places))


# For the battle report: see `Presenter.memorable`.
_AS_TOLD = (
    Told.INVASION_LANDED, Told.RAIL_CHANGED, Told.RESULT, Told.RESULT_FACE_DOWN, Told.OPERATED, Told.TURNED_UP,
)  # fmt: skip
MEMORABLE: dict[EventKind, str] = dict.fromkeys(_AS_TOLD, "") | {
    Told.CAPTURED: "{profile} is captured in {place}.",
    Told.SPY_SUCCEEDED: "A spy succeeds in {place}: Espionage +{value}.",
    Told.FUGITIVE_ESCAPED: "A fugitive gets away at {place}: {side} +{value}.",
}
