// Races cloth and soft bodies against Jolt's, at equal stretch, and prints the figures as JSON.
#include "cloth_race.hpp"
#include "soft_body_race.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>

int main(int count, char **arguments)
{
    const double scale = count == 4 ? std::atof(arguments[2]) : 0;
    const int rounds = count == 4 ? std::atoi(arguments[3]) : 0;
    const std::map<std::string, nlohmann::json (*)(double, int)> races = {
        {"cloth", race_cloth},
        {"soft-bodies", race_soft_body},
    };
    if (!(scale > 0) || rounds < 1 || !races.count(arguments[1])) {
        std::fputs("usage: deformables RACE SCALE ROUNDS, where RACE is one of:", stderr);
        for (const auto &race : races) std::fprintf(stderr, " %s", race.first.c_str());
        std::fputs("\n", stderr);
        return 2;
    }
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory();
    JPH::RegisterTypes();
    std::puts(races.at(arguments[1])(scale, rounds).dump().c_str());
}
