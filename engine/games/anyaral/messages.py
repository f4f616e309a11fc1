"""The words for Anyaral's events, rolls, choices and refusals."""

from engine.core.events import EventKind, ReasonKind


class Told(EventKind):
    # The Turn
    TURN_BEGUN = "Turn {turn}. All the counters are in the bag."
    COUNTER_DRAW = "The next counter"
    YOUR_COUNTER = "Your counter."
    SIDES_COUNTER = "{side:capital}'s counter."
    COMBAT_PHASE = "Combat Phase."
    PASSED = "{side:capital} passes."
    SELECTED_BUT_IDLE = "{figure} was selected too, and stands still."
    TERROR_TEST = "{figure} is terrified"
    STAMINA_REGAINED = "1 Stamina back for {figures:list}."
    WILD_FORECAST = "The Wild has {count:count|model}. Each acts when its own counter is drawn."

    # The end of the game
    SIDE_FLED = "{side:capital} has lost half its points, and flees."
    FIGURE_FLED = "Take {figure} off."
    WIN_NOT_EARNED = "{side:capital} has not moved or fought of its own will, so cannot claim the field (ours)."
    SIDE_WON = "{side:capital} wins."
    GAME_DRAWN = "It is a draw."
    GAME_ENDED = "The game is over."

    # Numbers that the rulebook leaves out
    ASK_COST = "How many points does {profile} cost?"
    ASK_COMMAND = "What is {profile}'s Command, in inches?"
    ASK_SELECTS = "How many models does {profile}'s {leadership} select?"
    ASK_CHARGE = "How many extra stones does {profile}'s Charge give?"
    ASK_DISTANCE = "How many inches does {profile} {ability}?"
    ASK_CREW = "How many crew does {profile} carry?"
    ASK_WEAPON_MOVE = "What is the {weapon}'s Move, in inches?"
    ASK_WEAPON_RANGE = "What is the {weapon}'s range, in inches?"

    # Moving
    MOVED = "{figure} moves {distance_mm:inches}{is_redone:if| instead}{is_cautious:if|, cautiously}{engagement}."
    ENGAGES = ", and engages {foes:list}"
    ASK_BLOCK_BARRIER = "{figure} comes up to {barrier}. Does {foe} block?"
    BLOCK = "Block"
    BLOCK_BARRIER_EFFECT = "Both are Engaged, with +1 Oran"
    GIVE_WAY = "Give way"
    ASK_DEFENDER = "{figure} engages {friend}. Does {defender} step in, as a Defender?"
    STEP_IN = "Step in"
    STAY = "Stay"

    # Abilities
    SPRINTED = '{figure} Sprints. Move it up to {distance_inches:g}" more.'
    ACTED_ALONE = "{figure} acts alone. Put one of its counters back in the bag."
    STRIKE_DELAYED = "{figure} will strike when the others have moved."
    FIRE_CONCENTRATED = "{figure} spends 1 Stamina on Concentrated Fire. The map shows its marker."

    # Objects and vehicles
    PICKED_UP = "{figure} picks up {item}."
    GAVE = "{figure} gives {item} to {receiver}."
    DROPPED = "{figure} drops {item}."
    BOARDED_CORACLE = "{figure} boards {item}."
    MOUNTED = "{figure} rides {vehicle}. Stand its miniature beside the table."

    # Casting stones
    CAST = "{figure} casts {count} {stone}"
    RECAST = "{figure} recasts {count} {stone}"
    RECAST_FOR_ABILITY = "{figure} recasts, for {ability}"
    WILD_DRAW = "{figure} draws {count} ({colours})"
    WILD_REDRAW = "{figure} draws again, for {ability} ({colours})"
    COLOURS_OF_ONE_STONE = "{colours:list}: {stone}"
    COLOURS_OF_BOTH_STONES = "{erac:list}: Erac; {oran:list}: Oran"
    NO_COLOUR_COUNTS = "no colour counts"

    # Adjusting a cast
    ASK_ADJUST = "{figure} lands {landed:count|blow} and takes {taken}, with {stamina} Stamina. Adjust?"
    STONES_OF_ONE_KIND = "{count} {stone}"
    STONES_OF_BOTH_KINDS = "{erac} Erac and {oran} Oran"
    USE_COMBAT_TRAINED = "Combat Trained: {stones}"
    COMBAT_TRAINED_EFFECT = "Recast, for free"
    USE_COMBAT_DISCIPLINE = "Combat Discipline"
    COMBAT_DISCIPLINE_EFFECT = "Recast {stones}, for 1 Stamina"
    RECAST_ONE = "Recast an {stone}"
    RECAST_ONE_COST = "1 Stamina"
    USE_DODGE = "Dodge"
    DODGE_EFFECT = "One blow fewer, for 1 Stamina"
    SACRIFICE_TO_DODGE = "Sacrifice a Frenu"
    SACRIFICE_TO_DODGE_EFFECT = "One blow fewer"
    DODGED = "{figure} dodges a blow."

    # Melee
    ATTACKS = "{attacker} attacks {target}."
    CHARGES = "{attacker} charges {target}."
    BOMBS = "{attacker} bombs {target}."
    LUNGES = "{attacker} lunges at {target}."
    POUNCES = "{attacker} pounces on {target}."
    ASK_SUPPORT = "{attack} Who supports?"
    ASK_SIDES_SUPPORT = "{attack} Who supports, {side:capital}?"
    SUPPORTERS = "{figures:list}"
    THIRD_SIDE_SUPPORTERS = "{figures:list}, for {primary}"
    SUPPORT_EFFECT = "+{stones}{costs_attack:if|; no attack of its own}"
    NO_SUPPORT = "Nobody"
    WILD_SUPPORTED = "Wild Support: {figures:list}."
    ASK_SACRIFICE = "Does {figure} sacrifice a Frenu?"
    SACRIFICE_FOR_STONES = "Sacrifice one"
    SACRIFICE_FOR_STONES_EFFECT = "+{stones} stones"
    KEEP_FRENU = "Keep them"
    SACRIFICED = "{figure} is sacrificed."
    ASK_MIX = "{attack} Pick {stones:count|stone}, against {against}."
    ASK_SECRET_MIX = "{attack} {side:capital}, in secret: pick {stones:count|stone}, against {against}."
    MIX = "{erac} Erac, {oran} Oran"
    MIX_ODDS = "kill {kill:percent} · be killed {death:percent}"
    ONLY_ONE_MIX = "{attack} {figure} has no choice of stones."
    ASK_BLOW_TARGET = "Who takes {attacker}'s blow {number} of {blows}?"
    BLOW_TARGET_STATE = "saves on {needs}+; {blows} so far"
    BLOWS_SAVED = "{attacker} hits {target}, which saves."
    NO_BLOWS = "{attacker} and {target} land no blows."
    HOLD_CAST = "Its enemies hold it"
    TANGLE_SAVE = "The counters save on {needs}+"
    TANGLES_BROKEN = "{figure} breaks {broken} of {tangles:count|Entangled counter}."

    # Shooting
    SHOT_CALLED = "Players' call: the shot is {is_clear:if|clear|obstructed}."
    SHOT_SAVED = "{attacker} hits {target}, which saves {blows:count|blow}."
    SHOT_MISSED = "{attacker} misses {target}."
    SHOT_STRAYED = "The tie sends a stray shot at {target}."
    ASK_BLAST_TARGET = "Whom does the blast hit {is_first:if|first|next}?"
    KILL_ODDS = "kill {kill:percent}"

    # Saves and casualties
    SAVE_AGAINST_BLOWS = "{figure} saves {blows:count|blow} on {needs}+"
    SAVE_AGAINST_HAZARD = "{figure} saves {hazard} on {needs}+"
    VERY_TOUGH_SAVE = "{figure} is Very Tough, and tries again"
    KILLED_BY = "{attacker} kills {target}."
    KILLED = "{figure} is killed."

    # Clouds and frugin
    THE_GAS = "the gas"
    CLOUD_ROLL = "{cloud:capital} clears on {needs}+"
    CLOUD_CLEARED = "Take {cloud} off."
    GASSED = "{figure} has a stone fewer in the gas."
    CHOKED = "{figure} has its stats halved in the gas."
    FRUGIN_ROLL = "{figure} sets off the frugin on {needs}+"
    GAS_RELEASED = 'Put a {width_inches}" gas cloud over {figure}.'
    SPROUT_CAST = "The frugin spreads"
    SPROUT_DISTANCE_ROLL = "Inches to the new frugin"
    FRUGIN_SPROUTED = 'Put {width_inches}" of frugin {direction} of the gas, as the map shows.'

    # Boats
    AGILITY_TEST = "{figure}'s Agility Test, {needs}+{is_retry:if|, again}"
    FELL_IN = "{figure} falls in."
    ASK_BLOCK_BOARDER = "{figure} is boarding. Does {foe} block it?"
    BLOCK_BOARDER_EFFECT = "It falls in the water"
    MAKE_ROOM = "Make room"
    ASK_CLIMB_ABOARD = "Does {figure} climb aboard?"
    ASK_STEER = "{figure} steers {boat}. Which way?"
    ASK_BARGE_TURN = "Does {boat} turn?"
    TURN_BOAT = "{turn_deg}° to {is_port:if|port|starboard}"
    NO_TURN = "No turn"
    SPEED_SET = "{figure} sets {boat} to Speed {speed}."
    BOATS_STEAMED = "Move {boats:list} {distance_mm:inches} {direction}, as the map shows."
    RAM_CAST = "{boat:capital} rams {target}"
    RUN_DOWN = "{figure} is run down."
    TERRAIN_SAVE = "{terrain:capital} saves on {needs}+"
    TERRAIN_DESTROYED = "Take {terrain} off: it is destroyed."
    CRASHED = "{boat:capital} crashes into {obstacle}, and stops."
    PADDLED = "{figure} paddles."
    BARGE_MOVED = "Move {boat} as the map shows."

    # The players' overrides
    PUT_ON_TABLE = "Players' call: {thing:lower} is put on the table."
    ASK_CLOUD_WIDTH = "How wide is the cloud?"
    CLOUD_WIDTH = '{width_inches}"'


class Label(EventKind):
    """The words on the buttons and menus of offers and overrides."""

    # Offers
    WHOLE_ACTIVATION = "It is the whole activation"
    STRUGGLE = "Break free"
    SPRINT = "Sprint"
    SPRINT_DETAIL = '{distance_inches:g}" more, for 1 Stamina'
    MARK = "Concentrated Fire"
    MARK_DETAIL = "1 Stamina"
    MARK_PROMPT = "Tap where the marker goes."
    SWARM = "Create Swarm"
    SWARM_DETAIL = "From the three nearest Frenu"
    SOLO = "Solo"
    SOLO_DETAIL = "A counter goes back in the bag"
    STRIKE = "{manner}: {foe}"
    EXTRA_STONES = "+{stones} stones, no Support"
    FOUGHT_LATER = "Fought when all have moved, with Support"
    PICK_UP = "Pick up {item}"
    DROP = "Drop {item}"
    BOARD = "Board {item}"
    BOARD_DETAIL = 'It paddles 4"'
    LEAVE_CORACLE = "Leave the coracle"
    MOUNT = "Climb aboard {vehicle}"
    MOUNT_DETAIL = "It ends the activation"
    DISMOUNT = "Dismount"
    DISMOUNT_PROMPT = "Tap a place beside {vehicle}."
    PADDLE = "Paddle {boat}"
    PADDLE_DETAIL = 'Up to {distance_inches}"'
    PADDLE_PROMPT = "Tap where {figure} is to be carried."
    SPEED = "Speed {speed}"

    # Overrides
    EFFECTS_MENU = "Effects and other abilities"
    PLACE_MENU = "Put on the table"
    PLACE_PROMPT = "Tap where it goes."
    BOATS_MENU = "Boats"
    ENDINGS_MENU = "End by your own scenario"
    CONFIRM_ENDING = "End the game?"
    A_CLOUD = "A cloud"
    AN_OBJECT = "An Object"
    A_CORACLE = "A coracle"
    RIDE = "Ride {vehicle}"
    ADD_EFFECT = "{effect:capital}"
    END_EFFECT = "No longer {effect}"
    ADD_TANGLE = "One more Entangled counter"
    REMOVE_TANGLE = "One Entangled counter fewer"
    SPEND_STAMINA = "Spend 1 Stamina"
    REPLENISH_STAMINA = "Replenish 1 Stamina"
    GAIN_STAMINA = "Gain 1 Stamina"
    TAKE_SAVE = "Take a Toughness save"
    FIGHT_NOW = "Fight {foe} now"
    CAST_OFF = "{boat:capital}: cast off"
    TAKE_IN_TOW = "{boat:capital}: take in tow"
    REVERSE_BOAT = "{boat:capital}: swap prow and stern"
    SET_SPEED = "{boat:capital}: Speed {speed}"
    DECLARE_WINNER = "{side:capital} wins"
    DECLARE_DRAW = "A draw"


class Why(ReasonKind):
    # Starting, and whose go it is
    TOO_FEW_SIDES = "A game needs two sides. Add models for the Wild, or for a second player."
    SIDE_NAMED_AS_COUNTER = 'A side cannot be called "{counter}", since a counter is. Give it another name.'
    OTHER_SEAT = "That is for {side:capital} to do."
    NOT_IN_PLAY = "The game is not being played."
    PHASE_OVER = "The game has moved on to another phase."
    WAITING = "Finish the orders or the question first."
    WILD_IS_AUTOMATIC = "The Wild plays itself."

    # Activating
    NOT_ACTIVATION_PHASE = "Models move on their own side's counter, and this is not one."
    OTHER_SIDES_COUNTER = "This counter is {side:capital}'s."
    IS_OBJECT = "{figure} is an Object, and is never activated."
    ALREADY_ACTIVATED = "{figure} has had its activation this Turn."
    NOT_SELECTED = "No chain of command selects {figure} on this counter. Draw the next counter first."
    NOT_SELECTED_WITH = "No chain of command selects {figure} as well as {others:list}. Draw the next counter first."

    # Moving
    ENTANGLED_CANNOT_MOVE = "{figure} is Entangled. It can only try to break free."
    RIDING = "{figure} rides {vehicle}. Tap it to dismount."
    MOVE_OVER = "{figure}'s move is over."
    DISMOUNT_TOO_FAR = "{figure} gets down beside its vehicle. Tap nearer to it."
    CAUTIOUS = "The move is cautious, since {cause}."
    LEAVING_MELEE = "it is leaving {foes:list}"
    STARTS_IN_DIFFICULT_GROUND = "it starts in difficult ground"
    CROSSES_DIFFICULT_GROUND = "it crosses difficult ground or an obstacle"
    IN_DEEP_WATER = "it is in deep water"
    CARRIES_CORACLE = "it carries a coracle alone"

    # Water and boats
    CORACLE_ON_LAND = "A coracle keeps to the water. Tap {figure} to leave it."
    CANNOT_SWIM = "{figure} cannot swim. Put it on the boat, or on land."
    CANNOT_CROSS_WATER = "{figure} cannot cross deep water."
    JUMP_TOO_FAR = 'That is {distance_mm:inches} of deep water. A model jumps 2" at most.'
    PADDLE_TOO_FAR = "That is {distance_mm:inches}, and the paddlers manage {limit_mm:inches}."
    BOAT_BLOCKED = "{boat:capital} would run into {obstacle}."

    # Melee
    NOT_ITS_COMBAT = "{figure} attacks in a Combat Phase, when it is {side:capital}'s go."
    CANNOT_ATTACK = "{figure} cannot attack {target}: it has fought, or is not in contact."

    # Shooting
    NO_SUCH_ATTACK = "{figure} has no such attack."
    SHOOTS_ITSELF = "It cannot shoot itself."
    ENTANGLED_CANNOT_SHOOT = "{figure} is Entangled."
    BEGAN_ENGAGED = "{figure} began its activation Engaged, so cannot shoot."
    ENGAGED = "{figure} is Engaged, so cannot shoot (book)."
    ACTION_USED = "{figure} has used its {used} instead."
    ALREADY_SHOT = "{figure} has shot."
    MOVED_TOO_FAR_TO_SHOOT = '{figure} has moved too far to shoot: the {weapon} allows {limit_inches:g}".'
    RANGE_UNKNOWN = "The {weapon}'s range is unknown. Enter it with the weapon."
    OUT_OF_RANGE = "It is {distance_mm:inches} away, and must be nearer than {range_mm:inches}."
    SIGHT_BLOCKED_BY_TERRAIN = "Sight is blocked by terrain."
    BLAST_CATCHES_NOBODY = "It would catch nobody in sight."
    MARKER_NEAR_FRIEND = 'The marker must be 4" or more from {friend}.'
    PLACE_UNSEEN = "{figure} cannot see that place."

    # Warnings about a force, each shown after its side's name
    NO_WILD_CARD = "there is no Wild card for {profiles:list}, so ours stands in: 1st Green, Engage, Gang Up."
    NO_ELITE = "a force needs an Elite."
    DHOGU_ARE_ALLIES = "the Dhogu are Allies, whom a Captain cannot select."
    MIXED_CULTURES = "a force is of one culture, and this has {cultures:list}."
    MIXED_THEMES = "{themes:list} are Allies to each other. A Commander can select Allies; a Captain cannot."
    OUTSIDE_DEPLOYMENT = (
        "our scenario deploys within {depth_mm:inches} of the {is_north:if|north|south} edge, unlike {figures:list}."
    )
    MANY_OUTSIDE_DEPLOYMENT = (
        "our scenario deploys within {depth_mm:inches} of the {is_north:if|north|south} edge, unlike {count} models."
    )
    OUTSIDE_GROUP = "a group deploys within Command of an Elite or Troop, unlike {figures:list}."


# For the battle report: see `Presenter.memorable`.
_AS_TOLD = (
    Told.SIDE_FLED, Told.BLOWS_SAVED, Told.SHOT_SAVED, Told.SHOT_STRAYED, Told.PICKED_UP, Told.FELL_IN, Told.CRASHED,
)  # fmt: skip
MEMORABLE: dict[EventKind, str] = dict.fromkeys(_AS_TOLD, "") | {
    Told.TERRAIN_DESTROYED: "There is nothing left of {terrain}.",
    Told.GAS_RELEASED: "{figure} sets off the frugin.",
}
