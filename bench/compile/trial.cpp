// The time to compile one program of programs/ to an object file at -O2.
#include <cstdlib>
#include <stdexcept>

#include "harness/harness.hpp"

namespace bench::compile {
namespace {

Row compile_row(int position, const char* name, const char* title) {
    return {.position = position,
            .name = name,
            .title = title,
            .sizes = {0},
            .targets = {{.ratio = 1}},
            .measure = Measure::compile_time,
            .checked_runs = 0,
            .slow = true,
            .core = true};
}

const Row first_program = compile_row(91, "compile_first", "compile a first program");
const Row many_systems = compile_row(92, "compile_30", "compile 30 systems");

class Compile : public Trial {
public:
    explicit Compile(std::string command) : command_(std::move(command)) {}
    void run() override {
        if (std::system(command_.c_str()) != 0) throw std::runtime_error("could not run " + command_);
    }
    std::uint64_t checksum() override { return 0; }

private:
    std::string command_;
};

struct EnterProgram {
    EnterProgram(const char* library, const std::string& command) {
        enter(first_program, library, command);
        enter(many_systems, library, command + "-DMANY_SYSTEMS");
    }
    static void enter(const Row& row, const char* library, const std::string& command) {
        entries().push_back(
            {&row, library, "", [=](std::size_t) { return std::make_unique<Compile>(command); }});
    }
};

const EnterProgram programs[] = {
#include "commands.inc"
};

}  // namespace
}  // namespace bench::compile
