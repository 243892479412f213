#include <cstring>

#include "encoding/scenario.hpp"

namespace bench::encoding {
namespace {

/// Unlike the others, it copies into memory that it has already.
struct Memcpy {
    using Bytes = std::vector<std::byte>;

    static void encode(const Plain& values, Bytes& bytes) {
        bytes.resize(values.size() * sizeof(Position));
        std::memcpy(bytes.data(), values.data(), bytes.size());
    }
    static void decode(const Bytes& bytes, Plain& values) {
        values.resize(bytes.size() / sizeof(Position));
        std::memcpy(values.data(), bytes.data(), bytes.size());
    }
};

const Enter<Coding<Memcpy, Plain, false>> memcpy_encode{encode_plain, "arrays", "memcpy"};
const Enter<Coding<Memcpy, Plain, true>> memcpy_decode{decode_plain, "arrays", "memcpy"};

}  // namespace
}  // namespace bench::encoding
