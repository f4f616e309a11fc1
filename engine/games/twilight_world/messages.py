"""The words for Twilight World's events and refusals."""

from engine.core.events import EventKind, ReasonKind, Template


class Told(EventKind):
    # The start and the order of play
    HAS_KEYS = "{figure} has Car Keys."
    DOOR_ASSUMED = "No way into {building} was drawn, so it has a door where the map shows (our ruling)."
    INITIATIVE_ROLL = "Initiative: {side}"
    INITIATIVE_ROLL_WITH_BONUS = "Initiative: {side}, +{bonus}"
    INITIATIVE_WON = "Turn {turn}: the {side} go first, {total} to {next_total}."
    MINION_POINTS_ROLL = "Action points for the {side}' minions"
    REGENERATED = "{figure} has kept still, and regenerates a wound."
    SCOUT_HELD_BACK = "{figure} is a Scout, and starts off the table."
    SCOUT_ROLL = "{figure} arrives on 5+"
    SCOUT_WAITS = "Nowhere is far enough from the enemy, so {figure} waits."
    SCOUT_ARRIVED = "{figure} arrives, and may act."

    # Goals and endings
    GOAL_SET = "{goal} The goal is ours: the book has none."
    FIGHT_GOAL = "Be the last side standing."
    SURVIVE_GOAL = "Have a hero standing at the end of turn {turn}."
    HOLD_GOAL = "Have a hero standing inside {building} at the end of turn {turn}."
    ESCAPE_GOAL = "{tasks:capital}."
    FETCH_TASK = "fetch {objective}"
    SEARCH_TASK = "search {count:count|building}"
    LEAVE_TASK = "get {count:count|hero|heroes} to the way out"
    CARRY_OUT_TASK = "carry the objectives out"
    WAY_OUT_EDGE = "The way out is the {edge} edge."
    WAY_OUT_MOVED = "The heroes stand by the {was} edge, so the way out is now the {edge} edge."
    ESCAPED = "{figure} gets away: take the miniature off the table."
    GAME_WON = "The {side} win: {cause}."
    NOBODY_WINS = "Nobody wins: {cause}."
    LAST_STANDING = "nobody else is left standing"
    HELD_OUT = "{figures:list} held out"
    NOBODY_HELD_OUT = "nobody was left to hold out"
    ENOUGH_ESCAPED = "{figures:list} got away"
    TOO_FEW_HEROES = "too few heroes are left standing"

    # Moving
    MOVED = "{figure} moves {offset}: {spent} of {allowance}."
    STOPPED = "{figure} stops there, and can do no more this turn."
    PICKED_UP = "{figure} picks up {items:list}."

    # Attacks
    HITS_ON = "hits on {needs}{or_more:if|+}"
    HITS_ON_DOUBLE_SIX = "only a double 6 hits"
    SPOT_ROLL = "{figure} looks for {target}: spotted on {needs}+"
    STAYS_HIDDEN = "{figure} stays hidden."
    AUTOMATIC_HIT = "{figure} attacks {target}, who is unconscious: it cannot miss."
    ATTACK_ROLL = "{figure} {hand_to_hand:if|attacks|shoots} {target}: {to_hit}"
    WEAPON_ROLL = "{figure} {hand_to_hand:if|attacks|shoots} {target} with the {weapon}: {to_hit}"
    STRAY_SHOTS_ROLL = "Stray shots at {figure}: {to_hit}"
    WEAPON_EMPTIED = "{by_double_one:if|Double 1: }{figure}'s {weapon} is empty."
    FUMBLED = "Double 1: in melee, the whole attack misses."
    MAY_MOVE_ON = "Special Attack: {figure} may move on."

    # Blasts
    AREA_ATTACK_ROLL = "{figure} attacks with the {weapon}: {to_hit}"
    BACKFIRED = "Triple 1: it goes off in {figure}'s hands."
    ON_TARGET = "On target.{is_critical:if| Double 6: one more wound to all who are caught.}"
    FLAME_MISSED = "It misses."
    STRAY_DISTANCE_ROLL = "It goes astray. How far: 1D6+1 squares"
    STRAY_DIRECTION_ROLL = "Which way: 2D6"
    LANDED_AS_AIMED = "It lands where it was aimed, against a wall or the edge."
    LANDED_ASTRAY = "It lands {offset} of its mark."
    DAMAGE_ROLL = "Damage to {target}: {to_hit}"
    NOBODY_CAUGHT = "It catches nobody."
    SHIELDED = "{figure} is shielded by {terrain}."

    # Saves and wounds
    SAVE_ROLL = "{target:capital} saves on {needs}+"
    SAVED = "{target:capital} saves."
    MISSED = "A miss."
    WOUNDED = "{figure} takes {wounds:count|wound}, and has {left} left."
    KNOCKED_OUT = "{figure} takes {wounds:count|wound}, and falls unconscious."
    KILLED = "{figure} is killed: take it off the table."
    KILLED_ALOUD = "{figure} is killed."
    KILLED_BY_BLIGHT = "{figure} is killed, and will rise next turn."
    ITEMS_DROPPED = "Dropped where {figure} fell: {items:list}."
    SURVIVORS_PROVOKED = "The survivors turn hostile."

    # Other actions
    HANDED_OVER = "{taker} has {item} from {giver}."
    TREATING = "{figure} treats {patient}: turn {worked} of {turns}."
    HEALED = "{figure} recovers a wound."
    HID = "{figure} hides."
    COVER_LOST = "{figure} no longer has cover from every enemy, and stops hiding."
    FIRED_IN_THE_AIR = "{figure} fires into the air."

    # Buildings and sieges
    FIRST_IN = "{figure} is the first into {building}. Lift its roof off."
    INDOOR_CHECK_ROLL = "Inside {building}: zombies on 5+"
    INDOOR_COUNT_ROLL = "How many: 1D6-3, and at least 1"
    SECURING = "Securing {building}: turn {worked} of {turns}."
    SECURED = "The doors and windows of {building} are barred."
    UNBARRED = "{figure} unbars {building}."
    BARRIER_BROKEN = "It gives way: take {barrier} off the table."
    BARRIER_HELD = "It holds."
    BREAK_IN_ROLL = "Zombies batter the {side} side of {building}: in on a 6"
    BROKE_IN = "The zombies break in on the {side} side of {building}."
    LURE_ROLL = "Each besieger is lured away on 5+"
    LURED = "{count} of {total} turn toward {figure}."

    # Searching
    SEARCH_ROLL = "{figure} searches {building}: a find on 8+"
    FIND_ROLL = "What is found: 2D6"
    NEST_ROLL = "A 2: zombies. How many: 1D6-2"
    LOOT_ROLL = "What the survivors carried: 2D6"
    NOTHING_FOUND = "Nothing."
    AMMO_FOUND = "{figure} finds Spare Ammo."
    SUPPLIES_FOUND = "{figure} finds medical supplies."
    CHEERED = "{is_toys:if|Toys|A lucky find}: +1 Wounds for {figures:list}."
    NOBODY_CHEERED = "{is_toys:if|Toys|A lucky find}: nobody here is cheered."
    ARMOUR_ROLL = "Armour: a vest on 1-4, tactical on 5-6"
    ARMOUR_PUT_ON = "{armour}: {figure} puts it on."
    ARMOUR_NOT_NEEDED = "{armour}: everyone has armour already."
    SURVIVOR_COUNT_ROLL = "Survivors. How many: 1D2"
    CHILDREN_ROLL = "With children on a 6"
    CHILD_COUNT_ROLL = "How many children: 1D3"
    TEMPER_ROLL = "They join on 1-3, are neutral on 4, and hostile on 5-6"
    SURVIVORS_JOIN = "{count:count|survivor}. They join you."
    SURVIVORS_NEUTRAL = "{count:count|survivor}. They keep to themselves."
    SURVIVORS_HOSTILE = "{count:count|survivor}. They attack everyone."
    FRIENDS_ROLL = "They have friends elsewhere on a 6"
    FRIENDS_ELSEWHERE = "They have {count} friends, off the table and out of this game."

    # Vehicles
    GOT_IN = "{figure} gets into {vehicle}."
    GOT_OUT = "{figure} gets out of {vehicle}."
    KEYS_FIT_ANOTHER = "The keys do not fit. They belong to {vehicle}."
    KEYS_FIT_NONE = "The keys do not fit. They belong to no vehicle here."
    HOT_WIRING = "{figure} works on the wires: turn {worked} of {turns}."
    ENGINE_STARTED = "The engine of {vehicle} starts."
    DRIVEN = "At speed {speed}, {vehicle} goes {squares:count|square} {direction}."
    RAM_ROLL = "{figure} is run down on {needs}+"
    CRASHED = "It hits {obstacle}, and stops."
    VEHICLE_DAMAGED = "{vehicle:capital} takes {wounds:count|wound}, and has {left} left."
    VEHICLE_WRECKED = "{vehicle:capital} is wrecked."

    # The zombies' turn
    ZOMBIE_POINTS_ROLL = "The zombies' action points"
    ZOMBIES_ACTED = "{count:count|zombie acts|zombies act}, of {points} action points.{rest}"
    REST_IDLE = " The rest have nothing to chase, or cannot get nearer."
    REST_WITHOUT_POINTS = " The rest get none."
    NO_ZOMBIE_ACTED = "No zombie stirs."

    # Spawning
    PROXIMITY_ROLL = "{figure} nears {terrain}: zombies on 5+"
    COUNT_ROLL = "How many: 1D{sides}"
    MODIFIED_COUNT_ROLL = "How many: 1D{sides}{plus:+d}"
    SPAWNED_FROM_TERRAIN = "{count:count|zombie comes|zombies come} from {terrain}."
    NOISE_ROLL = "Noise: a zombie comes for each 5+"
    SPAWNED_BY_NOISE = "The noise draws {count:count|zombie}."
    SPAWNED_INDOORS = "{count:count|zombie is|zombies are} inside."
    DEAD_ROSE = "The fallen rise as zombies."
    NO_ROOM_TO_SPAWN = "There is no room for a zombie ({origin}), so it is skipped (our ruling)."
    NO_MINIATURE_TO_SPAWN = "The box is empty and no zombie is idle, so one ({origin}) is skipped (ours)."
    MINIATURE_REUSED = "The box is empty, so the farthest idle zombie is used again (ours)."

    # Where a new zombie comes from
    FROM_PLACE = "from {place}"
    FROM_SPAWN_POINT = "from a spawn point"
    FROM_EDGE = "from the {edge} edge"
    ON_EDGE = "on the {edge} edge"
    OUT_OF_SIGHT = "out of sight"
    INSIDE = "inside {building}"
    FROM_THE_DEAD = "the dead rise"

    # The players' calls
    CALLED_CLEAR = "Players' call: the shot counts as clear."
    CALLED_COVER = "Players' call: there is one more piece of cover."
    CALLED_ALLOWED = "Players' call: the attack is allowed."


class Label(EventKind):
    """The words on the buttons and menus of offers and overrides."""

    # Offers
    FREE = "Free"
    FREE_BY_OUR_RULING = "Free (ours)"
    TASK_TURN = "Turn {turn} of {turns}"
    HIDE = "Hide"
    HIDE_DETAIL = "Until it acts, or loses its cover"
    FIRE_IN_THE_AIR = "Fire into the air"
    FIRE_IN_THE_AIR_DETAIL = "To lure besiegers within 8"
    HAND_OVER_MENU = "Hand something over"
    TAKE = "Take {item} from {figure}"
    PATCH_UP = "Patch up {figure}"
    TREAT = "Treat {figure}"
    SEARCH_DETAIL = "Free, once for each building"
    UNBAR = "Unbar the doors"
    SECURE = "Secure the building"
    WITH_HELPERS = "{turn}, with {helpers:count|helper}"
    BREAK = "Break {barrier}"
    BREAK_DETAIL = "{weapon}: one die, and noise"
    GET_IN = "Get into {vehicle}"
    GET_IN_DETAIL = "Ends the turn"
    GET_OUT = "Get out"
    GET_OUT_DETAIL = "{is_fast:if|At this speed it costs a wound|The first square of a move}"
    TRY_KEYS = "Try the keys"
    TRY_KEYS_DETAIL = "One turn"
    HOT_WIRE = "Hot-wire it"
    BRAKE = "Brake"
    BRAKE_DETAIL = "It skids {squares:count|square}"

    # Overrides
    WOUNDS_MENU = "Overrule its wounds"
    WOUNDS_AND_TURN_MENU = "Overrule its wounds or turn"
    GEAR_MENU = "Change its gear or side"
    ADD_WOUND = "One more wound"
    REMOVE_WOUND = "One wound fewer"
    RESTORE_TURN = "Give its turn back"
    ADD_AMMO = "One more Spare Ammo"
    CHANGE_SIDE = "{side:capital}"


class Why(ReasonKind):
    # Starting
    NO_HEROES = "Put at least one hero on the table."
    ONE_SIDE_ONLY = "A fight needs two sides. Tap a figure, and change its side to Villains."

    # Acting
    AUTOMATIC_SIDE = "The {side} play themselves."
    UNCONSCIOUS = "{figure} is unconscious."
    NOT_ITS_TURN = "It is not the turn of the {side}."
    TURN_OVER = "{figure}'s turn is over: one move or one attack a turn."
    NO_ACTION_POINT = "{figure} needs an action point, and the side has none. Leaders give them (book)."

    # Moving
    SQUARE_TAKEN = "{figure} is on that square."
    SQUARE_BLOCKED = "There is no room for {figure} on that square, because of {terrain}."
    IN_A_VEHICLE = "{figure} is in {vehicle}. Tap the figure, and drive or get out."
    TOO_FAR = "That takes {cost:count|square} of movement, and {figure} has {left}{has_moved:if| left}."
    NO_ROUTE = "Walls or enemies bar every route there."
    BAD_ARRIVAL_SQUARE = "A Scout arrives outdoors, on a free square 10 or more from every enemy (book)."

    # Driving
    NOTHING_TO_DRIVE = "{figure} has no running vehicle to drive this turn."
    MUST_STOP_FIRST = "It must stop before it can reverse."
    NO_ROOM_TO_TURN = "There is no room to turn it that way."

    # Attacking
    NO_SUCH_WEAPON = "{figure} has no {weapon}."
    HAS_MOVED = "{figure} has moved: it is one move or one attack a turn (book)."
    SPECIAL_ATTACK_SPENT = "A Special Attack is two attacks at most, sharing one weapon's dice (our ruling)."
    DRIVING = "A driver cannot attack (book)."
    VEHICLE_TOO_FAST = "Passengers cannot attack at speed 10 or more (book)."
    SAME_SIDE = "{figure} is on the same side."
    BAD_DICE_SPLIT = "The {weapon} has {dice:count|die|dice} to roll, and each target needs one or more."
    ONE_TARGET_ONLY = "The {weapon} takes one target."
    NOT_IN_CONTACT = "{weapon} needs contact, with no wall or corner between."
    OUT_OF_RANGE = "Out of range: it is {distance:count|square} away, and the {weapon} reaches {reach}."
    BEYOND_EYESIGHT = "Out of range: it is {distance:count|square} away, and Poor Eyesight allows {reach}."
    BEYOND_NIGHT_RANGE = "Out of range: it is {distance:count|square} away, and the night allows {reach}."
    TOO_CLOSE = "Too close: the {weapon} needs {least} squares or more."


FATES: dict[Template, str] = {
    Told.MISSED: "",
    Told.SAVED: "",
    Told.WOUNDED: "",
    Told.KNOCKED_OUT: "unconscious",
    Told.KILLED: "killed",
    Told.KILLED_BY_BLIGHT: "killed, and will rise next turn",
}
"""The outcomes of an attack on a figure, and what each adds to the count of wounds in an order."""


# For the battle report: see `Presenter.memorable`.
_AS_TOLD = (
    Told.PICKED_UP, Told.BACKFIRED, Told.WEAPON_EMPTIED, Told.SURVIVORS_PROVOKED, Told.SECURED,
    Told.BROKE_IN, Told.AMMO_FOUND, Told.SUPPLIES_FOUND, Told.ARMOUR_PUT_ON, Told.SURVIVORS_JOIN,
    Told.SURVIVORS_HOSTILE, Told.ENGINE_STARTED, Told.VEHICLE_WRECKED, Told.DEAD_ROSE,
)  # fmt: skip
MEMORABLE: dict[EventKind, str] = dict.fromkeys(_AS_TOLD, "") | {
    Told.GOAL_SET: "The goal: {goal}",
    Told.ESCAPED: "{figure} gets away.",
    Told.FIRST_IN: "{figure} is the first into {building}.",
    Told.KNOCKED_OUT: "{figure} falls unconscious.",
    Told.BARRIER_BROKEN: "A way is broken through {barrier}.",
}
