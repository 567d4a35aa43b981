// A BWAPI module that lets an exported player command all of its units, and shows who is likely to win.
// docs/native.md says how to build it.
#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include <BWAPI.h>

#include "microvolve.h"

using namespace BWAPI;

namespace {

mv_handle readMap() {
    const int columns = Broodwar->mapWidth(), rows = Broodwar->mapHeight();
    std::vector<uint8_t> walkable, heights;
    std::vector<mv_box> obstacles;
    for (int y = 0; y < 4 * rows; y++)
        for (int x = 0; x < 4 * columns; x++) walkable.push_back(Broodwar->isWalkable(x, y));
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) heights.push_back(uint8_t(Broodwar->getGroundHeight(x, y) / 2));
    for (Unit unit : Broodwar->getStaticNeutralUnits()) {
        const UnitType type = unit->getInitialType();
        const Position at = unit->getInitialPosition();
        if (type.isBuilding())
            obstacles.push_back({std::max(at.x - type.dimensionLeft(), 0), std::max(at.y - type.dimensionUp(), 0),
                                 std::min(at.x + type.dimensionRight(), 32 * columns - 1),
                                 std::min(at.y + type.dimensionDown(), 32 * rows - 1)});
    }
    return mv_map_new(32 * columns, 32 * rows, walkable.data(), int(walkable.size()), heights.data(),
                      int(heights.size()), obstacles.data(), int(obstacles.size()));
}

int idOf(Unit unit) { return unit ? unit->getID() : -1; }

mv_unit readUnit(Unit unit) {
    mv_unit seen;
    mv_clear_unit(&seen);
    seen.id = unit->getID(), seen.type = unit->getType().getID();
    seen.x = unit->getPosition().x, seen.y = unit->getPosition().y, seen.angle = unit->getAngle();
    seen.velocity_x = unit->getVelocityX(), seen.velocity_y = unit->getVelocityY();
    seen.hp = unit->getHitPoints(), seen.shields = unit->getShields(), seen.matrix = unit->getDefenseMatrixPoints();
    seen.cooldown = std::max(unit->getGroundWeaponCooldown(), unit->getAirWeaponCooldown());
    seen.order = unit->getOrder().getID(), seen.target = idOf(unit->getOrderTarget());
    seen.spores = unit->getAcidSporeCount();
    if (unit->getOrderTargetPosition().isValid())
        seen.order_x = unit->getOrderTargetPosition().x, seen.order_y = unit->getOrderTargetPosition().y;
    if (unit->getPlayer() == Broodwar->self() || Broodwar->isFlagEnabled(Flag::CompleteMapInformation)) {
        seen.energy = unit->getEnergy();
        seen.ammo = unit->getScarabCount() + unit->getInterceptorCount() + unit->getSpiderMineCount();
    }
    const bool aboard = unit->getTransport() && unit->getType() != UnitTypes::Terran_Vulture_Spider_Mine;
    const bool concealed = unit->isCloaked() || unit->isBurrowed();
    seen.carrier = idOf(aboard ? unit->getTransport() : unit->getCarrier());
    seen.status = MV_STATUS_STIM * unit->isStimmed() | MV_STATUS_ENSNARE * unit->isEnsnared() |
                  MV_STATUS_LOCKDOWN * unit->isLockedDown() | MV_STATUS_MAELSTROM * unit->isMaelstrommed() |
                  MV_STATUS_STASIS * unit->isStasised() | MV_STATUS_MATRIX * unit->isDefenseMatrixed() |
                  MV_STATUS_IRRADIATE * unit->isIrradiated() | MV_STATUS_PLAGUE * unit->isPlagued() |
                  MV_STATUS_BLIND * unit->isBlind() | MV_STATUS_PARASITE * unit->isParasited() |
                  MV_STATUS_ACID_SPORES * (seen.spores > 0) | MV_STATUS_HALLUCINATION * unit->isHallucination() |
                  MV_STATUS_UNDER_SWARM * unit->isUnderDarkSwarm() | MV_STATUS_UNDER_WEB * unit->isUnderDisruptionWeb() |
                  MV_STATUS_CLOAKED * (concealed && !unit->isBurrowed()) | MV_STATUS_BURROWED * unit->isBurrowed() |
                  MV_STATUS_CARRIED * aboard | MV_STATUS_LIFTED * unit->isLifted() |
                  MV_STATUS_INVINCIBLE * unit->isInvincible() | MV_STATUS_UNDETECTED * (concealed && !unit->isDetected());
    return seen;
}

std::vector<mv_unit> readUnits(Player player) {
    std::vector<mv_unit> units;
    for (Unit unit : player->getUnits())
        if (unit->exists() && unit->isCompleted() && unit->getPosition().isValid()) units.push_back(readUnit(unit));
    std::sort(units.begin(), units.end(), [](const mv_unit &a, const mv_unit &b) { return a.id < b.id; });
    return units;
}

class Bot : public AIModule {
    mv_handle pilot = 0, predictor = 0;
    std::map<int, int> stormFrames;  // by bullet: when it was first seen
    double winRate = 0;

    int check(int result) {
        if (result < 0) Broodwar->printf("microvolve: %s", mv_error_text(result));
        return result;
    }

    void tellUpgrades(mv_handle handle, int side, Player player) {
        for (UpgradeType upgrade : UpgradeTypes::allUpgradeTypes())
            mv_set_upgrade(handle, side, upgrade.getID(), player->getUpgradeLevel(upgrade));
        for (TechType tech : TechTypes::allTechTypes())
            mv_set_upgrade(handle, side, MV_FIRST_TECH_CODE + tech.getID(), player->hasResearched(tech));
    }

    std::vector<mv_spell> readStorms(int frame) {
        std::vector<mv_spell> storms;
        for (Bullet bullet : Broodwar->getBullets())
            if (bullet->getType() == BulletTypes::Psionic_Storm && bullet->getPosition().isValid())
                storms.push_back({MV_TECH_PSIONIC_STORM, bullet->getPlayer() != Broodwar->self(), bullet->getPosition().x,
                                  bullet->getPosition().y,
                                  frame - stormFrames.emplace(bullet->getID(), frame).first->second});
        return storms;
    }

public:
    void onStart() override {
        Broodwar->setLatCom(false);  // the pilot allows for latency itself
        Broodwar->enableFlag(Flag::CompleteMapInformation);  // without this, pass 1 for fog, and set a goal
        const mv_handle map = check(readMap());
        pilot = check(mv_pilot_new(map, MV_PLAYER, Broodwar->getLatencyFrames(), 0, 0, 0));
        predictor = check(mv_predictor_new(map));
        mv_free(map);  // the other two keep it alive
    }

    void onFrame() override {
        if (!Broodwar->self() || !Broodwar->enemy() || Broodwar->isPaused()) return;
        const int frame = Broodwar->getFrameCount();
        const std::vector<mv_unit> ours = readUnits(Broodwar->self()), theirs = readUnits(Broodwar->enemy());
        const std::vector<mv_spell> storms = readStorms(frame);
        const int ourCount = int(ours.size()), theirCount = int(theirs.size()), stormCount = int(storms.size());
        for (mv_handle handle : {pilot, predictor}) {
            tellUpgrades(handle, 0, Broodwar->self());
            tellUpgrades(handle, 1, Broodwar->enemy());
        }

        const mv_question question = {MV_PLAYER, MV_SCRIPT_ATTACK_CLOSEST, MV_TO_THE_END, 4, 2, frame, 0, 0, 0};
        mv_forecast forecast;
        if (frame % 24 == 0 && mv_predict(predictor, &question, ours.data(), ourCount, theirs.data(), theirCount,
                                          storms.data(), stormCount, &forecast) == 0)
            winRate = forecast.ours.win_rate.estimate;
        Broodwar->drawTextScreen(8, 8, "chance to win: %.0f%%", 100 * winRate);

        mv_order orders[32];  // the game loses a burst of commands, so any more wait for the next frame
        const int count = check(mv_pilot_step(pilot, frame, ours.data(), ourCount, theirs.data(), theirCount,
                                              storms.data(), stormCount, orders, 32));
        for (int i = 0; i < count; i++) {
            const mv_order &order = orders[i];
            const Unit unit = Broodwar->getUnit(int(order.unit)), target = Broodwar->getUnit(int(order.target));
            if (order.bwapi_type != MV_NO_COMMAND)
                unit->issueCommand(UnitCommand(unit, UnitCommandType(int(order.bwapi_type)), target, int(order.x),
                                               int(order.y), int(order.bwapi_extra)));
        }
    }

    void onEnd(bool) override {
        mv_free(pilot);
        mv_free(predictor);
    }
};

}  // namespace

#ifdef _WIN32
#define EXPORTED extern "C" __declspec(dllexport)
#else
#define EXPORTED extern "C"
#endif

EXPORTED void gameInit(Game *game) { BroodwarPtr = game; }
EXPORTED AIModule *newAIModule() { return new Bot(); }
