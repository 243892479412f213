// Reads the command line with CLI11. A flag of the model has the same name as its setting in a checkpoint.

#include "flags.hpp"

#include <iostream>

#include <CLI/CLI.hpp>

#include "../support/whole_number.hpp"

namespace epidemic {
namespace {

void add_model_flags(CLI::App& app, Parameters& model) {
    const auto add_rate = [&](const char* name, double& rate, const char* help, double most = 1) {
        // CLI::Range would let NaN pass.
        const auto check = [most](const std::string& text) {
            double value = 0;
            const bool is_rate = CLI::detail::lexical_cast(text, value) && value >= 0 && value <= most;
            return is_rate ? std::string{} : "'" + text + "' is not from 0 to " + (most == 1 ? "1" : "0.5");
        };
        app.add_option(name, rate, help)->check(check);
    };
    app.option_defaults()->group("The model, which decides the hash");
    app.add_option("--agents", model.agents, "People at the start")
        ->transform(whole_number(1, 100'000'000'000));
    app.add_option("--seed", model.seed, "Decides all that is random")
        ->transform(whole_number(0, UINT64_MAX));
    app.add_option("--tiles", model.tiles, "Tiles along a side. By default each has about 60,000 people")
        ->transform(whole_number(1, 4096))
        ->default_str("");
    add_rate("--transmission", model.transmission, "Chance of infecting a person within reach, in a step");
    add_rate("--onset", model.onset, "Chance of an exposed person becoming infectious, in a step");
    add_rate("--recovery", model.recovery, "Chance of an infection ending, in a step");
    add_rate("--fatality", model.fatality, "The part of those ends that are deaths");
    add_rate("--detection", model.detection, "Chance of a case being found and traced, in a step");
    add_rate("--births", model.births, "Chance of giving birth, and of dying from other causes, in a step",
             0.5);
    app.add_flag("--even-mixing", model.even_mixing, "Everyone jumps to a random place in each step");
    app.add_flag("--crowd", model.crowd, "Everyone starts in one corner of a larger square");
}

void add_run_flags(CLI::App& app, Flags& flags) {
    const auto add_path = [&](const char* name, std::filesystem::path& path, const char* kind,
                              const char* help) {
        const auto check = [](const std::string& text) { return text.empty() ? "the path is empty" : ""; };
        return app
            .add_option_function<std::string>(
                name, [&path](const std::string& text) { path = text; }, help)
            ->type_name(kind)
            ->check(check);
    };
    app.option_defaults()->group("The run");
    app.add_option("--steps", flags.steps, "The step to end at")->transform(whole_number(0, 10'000'000));
    app.add_option("--threads", flags.threads,
                   "Threads of each rank. By default one for each core, or 1 under MPI")
        ->transform(whole_number(1, weft::ThreadPool::max_threads))
        ->default_str("");
    app.add_option("--balance-every", flags.balance_every,
                   "Steps between balancing the ranks, or 0 for never")
        ->transform(whole_number(0, UINT64_MAX));
    CLI::Option* checkpoint =
        add_path("--checkpoint", flags.checkpoint, "DIR", "Write a checkpoint at the end");
    app.add_option("--checkpoint-every", flags.checkpoint_every, "Also write it every so many steps")
        ->transform(whole_number(1, UINT64_MAX))
        ->needs(checkpoint)
        ->default_str("");
    add_path("--resume", flags.resume, "DIR", "Go on from a checkpoint, with its model");
    add_path("--csv", flags.csv, "FILE", "Write the counts of every step");
    add_path("--curves", flags.curves, "FILE", "Draw the counts of every step, as a PNG file");
    add_path("--map", flags.map, "FILE", "Draw the square at the end, as a PNG file");
}

}  // namespace

std::optional<Flags> parse_flags(int count, const char* const* arguments, bool speaks) {
    Flags flags;
    CLI::App app{
        "Simulates an epidemic on a grid of tiles. Run it as it is, or under mpirun. The final hash depends "
        "only "
        "on the model and the steps.",
        "weft-epidemic"};
    app.option_defaults()->always_capture_default();
    add_model_flags(app, flags.parameters);
    add_run_flags(app, flags);
    try {
        app.parse(count, arguments);
    } catch (const CLI::CallForHelp&) {
        if (speaks) std::cout << app.help();
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw weft::Error{std::string{error.what()} + ". See --help."};
    }
    Parameters& model = flags.parameters;
    each_parameter(model, [&](const std::string& name, const auto&) {
        if (app.count("--" + name) != 0) flags.given.insert(name);
    });
    if (!flags.given.contains("tiles")) model.tiles = suitable_tiles(model.agents, model.crowd);
    return flags;
}

void adopt_settings(Flags& flags, const weft::shard::Settings& settings) {
    each_parameter(flags.parameters, [&](const std::string& name, auto& value) {
        if (flags.given.contains(name)) return;
        if (!settings.contains(name) || !CLI::detail::lexical_cast(settings.at(name), value))
            throw weft::Error{flags.resume.string() + " is not a checkpoint of weft-epidemic: it lacks " +
                              name};
    });
}

}  // namespace epidemic
