#pragma once

// A target gives bytes to one reader, and throws if the reader then breaks a promise.

#include <string>
#include <string_view>
#include <vector>

namespace fuzz {

struct Target {
    /// Returns whether the reader accepted the input.
    bool (*run)(std::string_view input);
    /// Sound inputs to start from.
    std::vector<std::string> (*seeds)();
};

extern const Target json;
extern const Target binary;
extern const Target parcel;
extern const Target packed;
extern const Target prefab;
extern const Target value;
extern const Target recording;
extern const Target packet;
extern const Target session;

}  // namespace fuzz
