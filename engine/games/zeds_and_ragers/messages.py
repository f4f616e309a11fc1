"""The words for this game's events, rolls, questions and refusals."""

from collections.abc import Iterable
from functools import reduce

from engine.core.events import Event, EventKind, ReasonKind


class Told(EventKind):
    """What happened, and the rolls and choices that are asked for."""

    # The turn
    SIDE_POINTS_ROLL = "AP for the {side}, to be halved"
    ZOMBIE_POINTS_ROLL = "The Zombie Controller's AP"
    POOLS_FILLED = "Turn {turn}. Action points: {pools}."
    POINTS_UNSPENT = "{points} AP {is_one:if|is|are} left unspent."
    POINTS_KEPT = " 1 AP {are_many:if|each }is kept for {figures:list}."
    CANNOT_PAY = "{reason}"
    WIPED_OUT = "No Survivor is left. The zombies win."
    OUT_OF_TIME = "Time has run out. The zombies win."
    SIDE_WINS = "The {side} win, with {points} points."

    # Checks, and numbers that the sheet lacks
    CHECK = "{terms}: needs {needs} or less{is_capped:if|, but a 1 hits and a 20 misses}."
    UNKNOWN_CHECK = "{terms}."
    CHECK_ROLL = "{label}: needs {at_most}"
    SKILL_ROLL = "{figure}'s {skill}"
    ASK_SKILL = "From your rulebook, for any {level}: {skill}?"
    ASK_NUMBER = "From your rulebook. {field}?"

    # Moving
    FIGURE_MOVES = "{figure} {gait} {length_mm:inches}{via}, {points:if|for {points} AP|as part of the same move}."
    FREE_MOVE = "{figure} goes {length_mm:inches}, for free."
    PAYS_TO_STOP = "{figure} did not move on, so pays 1 AP to stop."
    CLIMBS = "{figure} climbs {direction} {piece}."
    CLIMBS_A_STOREY = "{figure} climbs a storey, with {left} to go.{is_moved:if|| Leave the miniature where it is.}"
    DOOR_USED = "{figure} {is_open:if|opens|shuts} {door}."
    GRABBED = "{zombie} grabs {figure}."
    GRAB_WITHOUT_ATTACK = "It has already acted this turn, so does not attack yet."

    # Other actions
    STOPS = "{figure} stops."
    WAITS = "{figure} waits."
    STANDS_UP = "{figure} stands up."
    GOES_PRONE = "{figure} goes prone."
    DIVES = '{figure} dives. Move it up to 1".'
    TURNS_ROUND = "{figure} turns round."
    SHOUTS = "{figure} makes a noise."
    NOISE_MADE = "That is {volume}."
    WEAPON_READY = "{figure}'s {weapon} is ready again."
    FIRST_AID_WORKS = "{figure} will now turn in {turns} turns."
    FIRST_AID_FAILS = "It does not help."

    # Searches and spawns
    RESOURCES_ROLL = "Resources"
    THREAT_ROLL = "Threat"
    ZED_COUNT_ROLL = "How many Zeds"
    RESOURCES_FOUND = "{figure} finds {points} points of resources."
    THREAT_FOUND = "Something was in there."
    NO_THREAT = "Nothing stirs."
    ASK_SPAWN_POINT = "Where {are_many:if|do|does} the new {profile}{are_many:if|s} come on?"
    NO_MINIATURE = "There is no miniature for another {profile}, so none comes (ours)."
    NO_ROOM_TO_SPAWN = "There is no room for another {profile}, so none comes (ours)."

    # Spotting and attacking
    SPOT_ROLL = "{figure} looks for {target}"
    SPOT_RESULT = "{figure} {is_found:if|spots|fails to spot} {target}."
    ATTACK_DECLARED = "{check}{is_overruled:if| Players' call.}"
    SHOT_ROLL = "{figure} shoots {target}"
    MELEE_ROLL = "{figure} strikes {target}"
    THROW_ROLL = "{figure} throws at {target}"
    DAMAGE_ROLL = "Damage to {figure}"
    SCATTER_ROLL = "Which way it scatters (ours)"
    BROKEN_BONE_ROLL = "{figure} breaks a bone: half of"
    RANGE = "It is {gap_mm:inches} away, and the {weapon} reaches {range_mm:inches} ({source})."
    NO_RANGE = "It is {gap_mm:inches} away. The {weapon} has no range entered, so sight is its limit (our ruling)."
    SCATTERED = 'It lands {inches:g}" {direction}.'
    BLAST_CATCHES_NOBODY = "The blast catches nobody."
    MISHAP = "{figure}'s {weapon} {mishap}."

    # Defence and casualties
    ASK_GUARD = "{attacker} hits {figure}."
    SAVE_ROLL = "{figure}'s {save:lower}"
    BLOW_STOPPED = "{figure} has {is_dodge:if|dodged|parried}."
    SAVED = "{figure} is saved."
    UNHURT = "{figure} is unhurt."
    KNOCKED_PRONE = "{figure} is knocked prone."
    WOUNDED = "{figure} is {is_serious:if|seriously }wounded."
    KILLED = "{figure} is killed{points:if|, for {points} points}."
    INFECTED = "{figure} is infected, and will turn in {turns} turns."
    COUNTDOWN = "{figure} has {turns:count|turn} left."
    TURNS_INTO_RAGER = "{figure} turns into a {is_prone:if|prone }Rager."

    # The zombies
    ASK_ZOMBIE = "{points} AP left. What does {zombie} do?"
    ASK_ZOMBIE_WITH_NO_POOL = "Every zombie has 1 AP. What does {zombie} do?"
    CONTROLLER_SPENDS = "The Zombie Controller spends {spent} AP on {zombies:count|zombie}, and has {left} left."
    CONTROLLER_IDLE = "No zombie has anything to go for."
    CONTROLLER_OUT_OF_POINTS = "The Zombie Controller is out of AP, so every zombie gets 1."
    ZOMBIE_GETS_UP = "{zombie} gets up."
    STARTS_ON_WINDOW = "{zombie} starts to climb through {window}."
    BITE_ROLL = "{zombie} attacks {target}"
    INFECTION_ROLL = "{figure} is bitten: 1 to {highest} infects"
    WOUND_ROLL = "{figure}'s wound"
    ZOMBIE_ATTACKS = "{zombie} attacks {target}: {outcome}"
    BITE_MISSED = "no hit."
    BITE_PARRIED = "parried."
    BITE_DODGED = "dodged."
    ARMOUR_HOLDS = "the armour holds."

    # Morale
    MORALE_TEST = "{figure} tests morale: {causes:list}. {check}"
    MORALE_ROLL = "{figure}'s morale"
    FAILURE_ROLL = "{figure} fails, {in_melee:if|in|out of} melee"
    HOLDS_STEADY = "{figure} holds steady."
    GOES_FIRM = '{figure} goes firm: 2 AP lost, a free move of 3" to cover, and -10 to shoot.'
    PINNED = "{figure} is pinned: 3 AP lost, and no shooting."
    PINNED_IN_THE_OPEN = "{figure} has no cover, so goes prone."
    RETIRES = "{figure} retires, and cannot shoot."
    RETREATS = "{figure} retreats."
    BROKEN = "{figure} is broken."
    FLEES = "{figure} flees the table."

    # Overrides
    COVER_OVERRIDDEN = "Players' call: {piece} gives {cover} cover."
    FIGURE_OVERRIDDEN = "Players' call, for {figure}: {is_undone:if|no longer }{change:lower}."


class Why(ReasonKind):
    """Why an action is refused."""

    # Setting up, seats and overrides
    NO_SURVIVORS = "There is no Survivor on the table. Add one first."
    SURVIVOR_ON_ZOMBIE_SIDE = "{figure} is a Survivor, so cannot be on the side of the {side}. Give it another."
    NOT_FOR_CONTROLLER = "The Zombie Controller cannot do that."

    # Activation
    ORDERS_OR_DICE_FIRST = "The orders or the dice come first."
    NOT_SURVIVORS_GO = "It is not the Survivors' go."
    OTHER_SIDES_GO = "It is {is_plural:if|the }{side}{is_plural:if|'|'s} go."
    ZOMBIE_NOT_PLAYABLE = "Zombies act in the Zombie Controller's go."
    OTHER_IS_ACTIVE = "End {figure}'s activation first. The zombies go between one Survivor and the next."
    OTHERS_ARE_WAITING = "{figure} has acted. {others:list} must get 1 AP first (book)."
    NO_ACTIVATION = "No Survivor is in the middle of an activation."
    TOO_FEW_POINTS = "That takes {points} AP, and {figure} can spend {left}.{kept}"

    # Moving
    HELD_IN_MELEE = "{figure} is in melee with {foes:list}, and leaves only by a Dodge."
    TOO_SHAKEN_TO_MOVE = "{figure} is {nerve}, so stays put until it passes a morale test (our ruling)."
    NO_RIDING_PACE = "The pace of a ride is not entered. Turn Riding off and on again, on its card."
    NEEDS_A_CLIMB = "A climb takes 3 AP. Start at the edge, and put the miniature just past it."
    MOVE_TOO_LONG = "That is {route}, and takes {points} AP. {figure} can spend {left}."

    # Spotting and attacking
    WEAPON_USELESS = "The {weapon} {mishap}."
    TOO_SHAKEN_TO_SHOOT = "{figure} is {nerve}, so cannot shoot."
    NO_GRENADE_NUMBERS = "The sheet gives no range, radii or scatter for a grenade. Enter them first."
    HAS_DODGED = "{figure} has dodged, so cannot attack in this activation (book)."
    BAD_AIM = "Aim takes from 0 to {most} AP."
    NO_SIGHT_TO_SPOT = "{figure} has no line of sight to {target}."
    NOT_SPOTTED = "{target} is not in the open. Spot it first."
    NOT_IN_CONTACT = "It is {gap_mm:inches} away, and melee needs base contact (book)."
    OUT_OF_RANGE = "Out of range. {range}"
    SIGHT_BLOCKED = "Every line to {target} is blocked, by {blockers:list}. A shot needs sight (book)."
    SHOOTING_IN_MELEE = "{figure} is in melee with {foes:list}, so cannot shoot (our ruling)."


class Label(EventKind):
    """The labels of options, offers and overrides, and their second lines."""

    # A Survivor's guard
    USUAL_GUARD = "The likelier"
    PARRY = "Parry"
    PARRY_DETAIL = "{check} Stays engaged"
    DODGE = "Dodge"
    DODGE_DETAIL = "{check} Frees it"
    ASK_GUARD = "Ask me"

    # The Zombie Controller's choices
    ATTACK = "Attack {target}: {points} AP"
    CHASE = "Chase {target}: {points} AP"
    SPOT = "Spot {target}: {points} AP"
    FOLLOW_NOISE = "Make for the noise: {points} AP"
    GETS_UP_FIRST = "It gets up first, for {points} AP"
    ATTACK_COUNT = "{attacks:count|attack}"
    APPROACH = "{gap_mm:inches} away. It goes up to {far_mm:inches}"
    NO_MORE_ZOMBIES = "No more zombies now"
    KEEP_POINTS = "Keep the AP for later"
    SPAWN_POINT = "Spawn point {number}"
    SPAWN_CLEARANCE = "{gap_mm:inches} from a Survivor"

    # Offers
    MORE_MENU = "More actions"
    SEARCH_SITE = "Search {site}"
    SEARCH_HERE = "Search here"
    YOUR_CALL = "Your call"
    USE_DOOR = "{is_shut:if|Open|Shut} {door}"
    FIRST_AID = "First Aid for {figure}"
    FIRST_AID_DETAIL = "Delays the turning"
    RESTRING = "Restring the {weapon}"
    REFUEL = "Refuel the {weapon}"
    CLIMB = "Climb {direction} {piece}"
    STOREYS_LEFT = "{storeys:count|storey} to go"
    STOP = "Stop"
    STOP_DETAIL = "No -4 to shoot"
    WAIT = "Wait"
    STAND_UP = "Stand up"
    GO_PRONE = "Go prone"
    GO_PRONE_DETAIL = '+4 to shoot past 4"'
    DIVE = "Dive"
    SHOUT = "Make a noise"
    SHOUT_DETAIL = "LOUD"
    TURN_ROUND = "Turn past 180°"

    # Overrides
    ZOMBIE_MENU = "Overrule its markers"
    GUARD_MENU = "When it is hit in melee"
    CONDITION_MENU = "Pace, markers and wounds"
    COVER_MENU = "Cover: tap a piece to change it"
    MARKER = "{marker:capital}"
    UNHURT = "Unhurt"
    WOUNDED = "Wounded"
    SERIOUSLY_WOUNDED = "Seriously wounded"
    INFECTED = "Infected"
    STEADY = "Steady"
    COVER = "{cover} cover ({is_entered:if|yours|ours})"
    ADD_SCORE = "{points:+} points for the {side}"
    ADD_POINT = "1 more AP for the {side}"
    SPAWN = "Bring on a {profile}"


class Term(EventKind):
    """Phrases that go inside other messages."""

    COMMA = "{first}, {second}"
    SPACE = "{first} {second}"
    POOL = "{side} {points}"

    # What a check is made of
    SKILL = "{name} {skill} ({source})"
    UNKNOWN_SKILL = "{name} (not entered yet)"
    MODIFIER = "{label}{value:if| {value:+}}"
    MORALE = "Morale"
    ZOMBIE_SKILL = "{profile} against {level}"
    COVER_SAVE = "{cover:capital} cover"

    # Modifiers
    NAMED = "{name}"  # a weapon, or the stored cause of a morale test
    MARKER = "{marker}"
    TARGET_IS = "target {marker}"
    AIM = "aim"
    SCOPE = "scope"
    COVER = "{cover} cover ({piece})"
    CALLED_COVER = "{cover} cover (players' call)"
    TARGET_HIGHER = "target {rise_mm:g} mm higher (a storey is {source})"
    TARGET_LOWER = "from {drop_mm:g} mm above (a storey is {source})"
    CLOSE_RANGE = 'within 4"{is_unsure:if| (a close call)}'
    MORE_ON_TARGET = "{count} more on the target"
    MORE_ON_ATTACKER = "{count} more on {figure}"
    WOUNDED = "wounded"
    SERIOUSLY_WOUNDED = "seriously wounded"
    HALVED = "halved by a serious wound"
    INFECTED = "infected"
    FAILED_BEFORE = "failed before"
    ZOMBIES_NEAR = '{count} × {profile} within 6"'

    # Moves
    WALKS = "walks"
    RUNS = "runs"
    RIDES = "rides"
    CRAWLS = "crawls"
    LENGTH = "{length_mm:inches}"
    VIA = ", by way of {pieces:list}"
    WITH_HURDLE = "with {piece}"
    ONTO = "onto"
    DOWN_FROM = "down from"
    OVER = "over"

    # Mishaps
    OUT_OF_AMMUNITION = "is out of ammunition"
    STRING_SNAPPED = "has snapped its string"
    OUT_OF_FUEL = "is out of fuel"
    DROPPED = "falls to the ground"
    BREAKS = "breaks"
    LOST = "sticks fast, and is lost"


def joined(parts: Iterable[Event], separator: Term = Term.COMMA) -> Event:
    """Join one or more messages into one."""
    return reduce(lambda first, second: separator(first=first, second=second), parts)


# For the battle report: see `Presenter.memorable`.
_AS_TOLD = (
    Told.RESOURCES_FOUND, Told.GRABBED, Told.MISHAP, Told.INFECTED, Told.TURNS_INTO_RAGER, Told.FIRST_AID_WORKS,
    Told.RETREATS, Told.BROKEN, Told.FLEES,
)  # fmt: skip
MEMORABLE: dict[EventKind, str] = dict.fromkeys(_AS_TOLD, "") | {
    Told.PINNED: "{figure} is pinned.",
}
