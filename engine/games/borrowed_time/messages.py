"""The words for Borrowed Time's events, rolls, questions and refusals."""

from engine.core.events import Event, EventKind, ReasonKind, Template
from engine.games.borrowed_time.data.book import Agenda


class Told(EventKind):
    # The round
    ROUND_BEGAN = "Round {round}. Threat is {threat} of {max_threat}."
    SHRIEKED = "{figure} shrieks."
    THREAT_ROLL = "Threat, at Heat {heat}"
    THREAT_RAISED = "The noise raises Threat to {threat}."
    THREAT_EVENT = "An event, at Threat {threat}.{text:if| }{text}"
    BLEED_ROLL = "{figure} bleeds"
    HELD_ON = "{figure} holds on."

    # Heat, and its causes
    HEAT_ADDED = "Heat +{heat} for {cause}, to {total}."
    CAUSE_ONES = "rolling {is_single:if|a 1|1s}"
    CAUSE_WEAPON = "the {weapon}"
    CAUSE_SHRIEK = "the shriek"
    CAUSE_RADIO = "rolling a 1 on the radio"
    CAUSE_CRASH = "the crash"
    CAUSE_INFESTATION = "the infestation"
    CAUSE_SIGNAL = "the signal"
    CAUSE_PUMPS = "the pumps"
    CAUSE_BLOATER = "the Bloater"

    # Tests, and what they are for
    WITS_ROLL = "{figure}'s Wits, {purpose}"
    GUTS_ROLL = "{figure}'s Guts, {purpose}{is_again:if|, again}"
    FOR_DOOR = "at {door}"
    FOR_REPAIR = "to repair"
    FOR_TRIAGE = "for Triage"
    FOR_BLEED_OUT = "not to Bleed Out"
    FOR_BLAST = "in the blast"
    ASK_GET_A_GRIP = "{figure} has failed. Does {leader} step in?"
    GET_A_GRIP_DETAIL = "Roll the test again. Once a round"

    # Movement
    MOVED = "{figure} moves {length_mm:inches}{by_stairs:if|, by the stairs}, for {points} AP."
    MOVE_CONTINUED = "{figure} moves {length_mm:inches}, as part of the same Move."
    ENGAGED = "{figure} is engaged with {foes:list}."
    WITHDREW = "{figure} withdraws."
    CLIMBED = "{figure} climbs."
    CLIMB_ROLL = "{figure} climbs"
    FELL_FROM_WALL = "{figure} falls from the wall, and is gone."
    REACHED_ROOF = "{figure} reaches the roof."

    # Attacks
    SHOT_ROLL = "{figure} shoots at {target}"
    ASK_PRECISION_SHOT = "{hits:count|hit}, and it takes {wanted}."
    PRECISION_SHOT_DETAIL = "Re-roll one die. Once a round"
    PRECISION_SHOT_ROLL = "Precision Shot"
    GUN_EMPTIED = "The {weapon} is empty."
    MELEE_ROLL = "{figure} attacks {target}"
    DEFENCE_ROLL = "{figure} defends against {attacker}"
    MACHETE_ROLL = "The Machete's re-roll"
    HELD_OFF = "{figure} holds {attacker} off."
    ASK_KNOCK_DOWN = "{figure} beats {target}."
    DEAL_WOUNDS = "Deal {wounds:count|Wound}"
    KNOCK_DOWN_DETAIL = 'One Wound fewer. It goes back 3" and loses a turn'
    KNOCKED_DOWN = "{figure} is knocked down, and loses its next activation."
    THREW = "{figure} throws the {weapon}."
    BLAST_ROLL = "The {weapon} at {target}"

    # Damage
    ARMOR_SAVED = "{figure}'s armor takes it."
    JACKET_SAVED = "{figure}'s jacket takes one Wound."
    WOUNDED = "{figure} takes {wounds:count|Wound}, and has {left} left."
    MODELS_LOST = "{figure} loses {models:count|model}, and has {left} left."
    DOWNED = "{figure} is Downed. Lay the miniature on its side."
    FIGURE_KILLED = "{figure} is dead."
    OUTCOME_UNHURT = "no Wound"
    OUTCOME_JACKET = "the jacket takes it"
    OUTCOME_WOUNDED = "{wounds:count|Wound}"
    OUTCOME_DOWNED = "{wounds:count|Wound}, Downed"
    OUTCOME_DEAD = "{wounds:count|Wound}, dead"

    # Fire and explosions
    SET_ALIGHT = "Set alight: {figures:list}."
    FIRE_STARTED = "A fire burns there for {rounds} rounds."
    FIRE_WENT_OUT = "A fire burns out."
    BURNED = "{figure} burns."
    COAT_SAVED = "{figure}'s coat keeps the fire off, this once."
    PUMPS_EXPLODED = "The pumps explode!"
    BLOATER_BURST = "{figure} bursts!"

    # Other actions
    AIMED = "{figure} aims."
    RIFLE_READIED = "{figure} makes the Hunting Rifle ready."
    HUNKERED_DOWN = "{figure} hunkers down."
    DOOR_HELD = "{door:capital} holds."
    DOOR_OPENED = "{figure} opens {door}."
    DOOR_SHUT = "{figure} shuts {door}."
    RADIO_ROLL = "{figure}'s radio"
    RADIO_FAILED = "Only static."
    THREAT_DELAYED = "Threat will not advance in the next End Phase."
    PRIZE_LOCATED = "The {item} is in the {place}."
    NO_PRIZE_LEFT = "No objective item is left to find."
    REPAIRED = "{figure} repairs it."
    REPAIR_FAILED = "{figure} cannot repair it."
    ITEM_TRADED = "The {item} passes from {giver} to {taker}."
    REVIVED = "{figure} stands up, with 1 Wound left."
    HEALED = "{figure} heals {wounds:count|Wound}."
    RALLIED = "{figure} takes a Wound from {other}."

    # Salvage
    SEARCH_ROLL = "{figure} searches{place:if| }{place}"
    FOUND_NOTHING = "{figure} finds nothing.{may_retry:if| It may be tried again (our ruling).}"
    PRIZE_FOUND = "{figure} finds the {item}!"
    CRITICAL_SEARCH = "A 6 is a critical success: one more card (our ruling)."
    ASK_CARD_DRAWN = "Draw a Salvage card for {figure}. Which is it?"
    DRAW_FOR_ME = "Draw one for me"
    ASK_CARD_TO_KEEP = "Which card does {figure} keep?"
    CARD_DRAWN = "{figure} draws {card}{is_trouble:if|!|.}"
    JUNK_DISCARDED = "It is of no use, and is discarded."
    ASK_CARD_TO_DISCARD = "{figure} can carry no more. Which card goes?"
    CARD_DISCARDED = "{figure} has no room, and discards {card}."

    # Objectives, and the end of the game
    LOADED = "{figure} loads the {item}."
    BREACHED = "{figure} forces the entrance. The stairs are open."
    SIGNAL_LIT = "{figure} lights the signal. Hold the roof to the end of round {last_round}."
    AGENDA_REVEALED = "{figure}'s Secret Agenda was {agenda}: {is_met:if|fulfilled|not fulfilled}."
    AGENDA_CALLED = "The players rule on {figure}'s Secret Agenda."
    LOST_TO_DEATHS = "The Director wins: {dead:count|Survivor is|Survivors are} dead."
    LOST_WITH_NONE_STANDING = "The Director wins: nobody is left standing."
    LOST_TO_THREAT = "The Director wins: Threat has reached {threat}."
    WON_BY_LASTING = "The Survivors have lasted the night, and win."
    WON_WITH_SUPPLIES = "The supplies are loaded, and everybody gets away. The Survivors win!"
    WON_BY_AMBULANCE = "The ambulance pulls away. The Survivors win!"
    WON_BY_HELICOPTER = "The helicopter is here. The Survivors win!"

    # The zombies
    GOT_UP = "{figure} gets back on its feet."
    ZOMBIES_WOULD_ACT = "{acting:count|zombie} of {total} would act."
    ASK_GROUP = "Which group does {figure} go for?"
    ASK_VICTIM = "Whom does {figure} attack?"
    WOUNDS_LEFT = "{wounds:count|Wound} left"
    ASK_SPAWN_POINT = "Where does the {profile} come on?"
    GAP_TO_SURVIVOR = "{gap_mm:inches} from a Survivor"
    GAP_TO_FIGURE = "{gap_mm:inches} from {figure}"
    BOX_EMPTY = "The box holds no {profile}, so none comes (ours)."

    # The Director's purchases, and the reasons for them
    ASK_PURCHASE = "{heat} Heat to spend."
    PRICE = "{heat} Heat"
    BUY_NO_MORE = "Buy no more"
    BUY_NO_MORE_DETAIL = "The rest is lost"
    ASK_WHICH_ONE = "{entry}: which one?"
    BOUGHT_ALOUD = "The Director buys {entry}"
    BOUGHT = "The Director buys {is_zombie:if|a }{entry} for {price} Heat.{why:if| }{why}"
    BECAUSE_HORDES_REACH = "Two Hordes can reach Survivors."
    BECAUSE_LUNGE_REACHES = "It lets a Shambler reach {target}."
    BECAUSE_IN_REACH = "It can reach {target} at once."
    BECAUSE_IN_TIME = "It can reach {target} in {rounds:count|round}."
    HANDICAPPED = "Heat {change:+d} for the {is_harder:if|harder|easier} Director (ours), to {total}."
    BECAUSE_HEAT_SPARE = "The Heat would be lost otherwise."
    MINOR_EVENT = "The book prints no events: the Director says what happens."
    HORDES_ACT_TWICE = "{hordes:count|Horde} will act twice."
    HEAT_UNSPENT = "{heat} Heat is left unspent, and is lost."

    # The players' calls
    CALL_ALLOW = "the attack is allowed"
    CALL_NO_COVER = "no cover"
    CALL_LIGHT_COVER = "light cover"
    CALL_HEAVY_COVER = "heavy cover"


class Label(EventKind):
    """The words on the buttons and menus of offers and overrides."""

    # Offers
    OPEN_DOOR = "Open {door}"
    SHUT_DOOR = "Shut {door}"
    WITS_TEST = "Wits test"
    HUNKER = "Hunker Down"
    HUNKER_DETAIL = "Shots at it lose 1 die"
    CLIMB = "Climb"
    CLIMB_DETAIL = "With the Climbing Gear"
    RADIO = "Use the radio"
    RADIO_DETAIL = "One use"
    JURY_RIG = "Jury-Rig"
    JURY_RIG_DETAIL = "Wits test; you say what is mended"
    AIM = "Aim"
    AIM_DETAIL = "+1 die, and no light cover"
    READY = "Ready the Hunting Rifle"
    RELOADS_LEFT = "{left} left"
    REFILL = "Ammo Reload: {weapon}"
    REVIVE = "Revive {figure}"
    ADRENALINE = "Adrenaline Shot for {figure}"
    ADRENALINE_DETAIL = "Up, with +1 AP"
    HEAL = "Medkit for {figure}"
    RALLY = "Take a Wound from {figure}"
    TRADE_MENU = "Trade"
    GIVE = "Give {figure} the {item}"
    TAKE = "Take {figure}'s {item}"
    SEARCH = "Search{place:if| }{place}"
    SEARCH_DETAIL = "{dice} dice"
    LOAD = "Load the {item}"
    BREACH = "Open the entrance"
    SIGNAL = "Light the signal"

    # Overrides
    WOUNDS_MENU = "Overrule its Wounds"
    STATS_MENU = "Overrule its Wounds or AP"
    CHANGE_HEAT = "Heat {change:+d}"
    CHANGE_THREAT = "Threat {change:+d}"
    ADD_WOUND = "One more Wound"
    REMOVE_WOUND = "One Wound fewer"
    ADD_POINT = "One more AP"
    GAIN_ITEM = "Gain {item}"

    # Secret Agendas, with the terms of each in our words
    AGENDA_MENU = "Secret Agenda"
    AGENDA = "{agenda}: {is_met:if|met, as things stand|not met}"
    AGENDA_MET = "Call it fulfilled"
    AGENDA_FAILED = "Call it failed"
    CODE_OF_CONDUCT = "At most one of the others may die"
    KING_OF_THE_SWING = "Have the most melee kills at the end, with no tie"
    THE_HOARDER = "Be alive at a win, holding two Medkits"
    URBAN_EXPLORER = "Go into three buildings before anybody else has"
    TROPHY_HUNTER = 'Shoot a Special dead at over 18"'
    RIGHT_TOOL = "Pass a Jury-Rig test while touching an objective marker"
    TEST_OF_FAITH = "Finish on your last Wound, and never be Downed"
    PACK_RAT = "Finish holding five Salvage cards"
    PAIN_IS_WEAKNESS = "Finish as the most wounded of the living, with no tie"
    ACE_IN_THE_HOLE = "Re-roll a die so that a Survivor's roll with no success has one"


class Why(ReasonKind):
    # Setting up
    SCENARIO_INCOMPLETE = "This scenario needs {missing:list}."
    NEEDS_SURVIVOR = "a Survivor"
    NEEDS_SEARCH_MARK = 'a search mark named "{name}"'
    NEEDS_SITE = 'terrain or a mark named "{name}"'
    NEEDS_TOWER = "a tower, with an objective mark on its roof"
    EVENT_NEEDS_ZOMBIE = 'The event at Threat {threat} spawns "{name}", which is no zombie. Name a zombie\'s profile.'
    EVENT_NEEDS_SPAWN_POINT = "The event at Threat {threat} has nowhere to put its {profile}. Add an edge-spawn mark."
    NEEDS_STAIRS = "a stairs mark at the foot of the tower"

    # Who may act
    SURVIVORS_ONLY = "That is for the Survivors' players to do."
    ZOMBIES_ARE_AUTOMATIC = "The zombies play themselves."
    WRONG_PHASE = "It is not the Survivors' phase."
    DOWNED = "{figure} is Downed, and must be revived first."
    TOO_FEW_POINTS = "That takes {points} AP, and {figure} has {left}."
    ACTIVATION_OVER = "{figure}'s activation is over. Survivors act one at a time, with 3 AP each."

    # Movement
    ENGAGED = '{figure} is engaged with {foes:list}, so cannot Move. A tie or better in melee lets it withdraw 1".'
    NO_STAIRS = "No stairs lead there."
    STAIRS_BARRICADED = "The {stairs} is still barricaded."
    STAIRS_CROWDED = "There is no room at the other end of the stairs."
    STAIRS_TOO_FAR = "That takes {before} AP to the stairs, 1 on them and {after} beyond."
    POINTS_LEFT = "{figure} has {left} AP."
    MUST_HOLD_ROOF = "Nobody may leave the roof once the signal is lit (book)."

    # Attacks
    RIFLE_NOT_READY = "The Hunting Rifle must be made ready first, for 1 AP."
    OUT_OF_RANGE = (
        "Out of range{is_close:if|, just}. "
        "It is {gap_mm:inches} away, and the {weapon} reaches {range_mm:inches} (book)."
    )
    SIGHT_BLOCKED = "Every line to {target} is blocked, by {blockers:list} (book)."
    NO_SIGHT_ACROSS_LEVELS = 'Sight crosses levels only between the last 1" of a roof and open ground (our ruling).'
    NO_DICE_LEFT = "That leaves no dice, so it cannot fire (our ruling)."
    MELEE_TOO_FAR = "It is {gap_mm:inches} away, and melee needs base contact (book)."
    MELEE_NOT_TOUCHING = "They do not touch, and melee needs base contact (book)."
    MELEE_THROUGH_WALL = "A wall is between, and melee needs base contact (book)."

    # The players' calls


AGENDA_TERMS: dict[Agenda, Event] = {
    "Code of Conduct": Label.CODE_OF_CONDUCT(),
    "King of the Swing": Label.KING_OF_THE_SWING(),
    "The Hoarder": Label.THE_HOARDER(),
    "Urban Explorer": Label.URBAN_EXPLORER(),
    "Trophy Hunter": Label.TROPHY_HUNTER(),
    "Right Tool for the Job": Label.RIGHT_TOOL(),
    "Test of Faith": Label.TEST_OF_FAITH(),
    "Pack Rat": Label.PACK_RAT(),
    "Pain is Weakness": Label.PAIN_IS_WEAKNESS(),
    "Ace in the Hole": Label.ACE_IN_THE_HOLE(),
}

FATES: dict[Template, str] = {Told.OUTCOME_DOWNED: "Downed", Told.OUTCOME_DEAD: "dead"}
"""What an attack's outcome adds to the count of wounds in an order."""


# For the battle report: see `Presenter.memorable`.
_AS_TOLD = (
    Told.THREAT_RAISED, Told.PUMPS_EXPLODED, Told.BLOATER_BURST, Told.SET_ALIGHT, Told.THREW, Told.PRIZE_FOUND,
    Told.LOADED, Told.BREACHED, Told.SIGNAL_LIT, Told.REVIVED, Told.HELD_ON, Told.REACHED_ROOF, Told.REPAIRED,
    Told.THREAT_EVENT, Told.AGENDA_REVEALED,
)  # fmt: skip
MEMORABLE: dict[EventKind, str] = dict.fromkeys(_AS_TOLD, "") | {
    Told.DOWNED: "{figure} is Downed.",
    Told.BOUGHT: "The Director buys: {entry}.",
}
