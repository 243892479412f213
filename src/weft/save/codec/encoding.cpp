// Encodes and decodes single values with the codec that saves use. Bytes from outside are first walked by the
// type's layout, which makes nothing, so malformed ones are refused before any memory is spent on them.

#include <weft/save/codec/encoding.hpp>

#include <weft/save/codec/private/codec.hpp>
#include <weft/save/codec/private/forecast.hpp>

namespace weft::detail::saving {

struct ValueCodec {
    explicit ValueCodec(const Description& its_type) : type(its_type), layout(type), plan(type) {}

    const Description& type;
    Layout layout;
    Plan plan;
};

namespace {

/// Why the bytes are not exactly one well-formed value, or nothing if they are.
std::string find_flaw(const Layout& layout, Bytes bytes, const LoadLimits& limits) {
    if (bytes.size() > limits.max_bytes) return too_large(limits);
    ByteReader in{bytes};
    if (layout.skip(in, 1, limits.max_depth)) {
        if (in.finished()) return {};
        return join({"the value ends after ", std::to_string(bytes.size() - in.rest().size()), " of its ",
                     std::to_string(bytes.size()), " bytes. It is damaged, or is of another type."});
    }
    if (in.ok()) return too_deep(limits);
    if (in.bad_choice() != nullptr) return unknown_alternative(in);
    if (in.ran_out())
        return "it ends before the value does. It is cut short or damaged, or is of another type.";
    return "it has a bool or a count that no value is encoded as. It is damaged, or is of another type.";
}

/// Looks into well-formed bytes only if the worst case, in which each is an element, would not fit.
bool may_fit(const ValueCodec& codec, Bytes bytes, const Budget& budget) {
    const std::size_t largest = codec.layout.largest_element();
    if (largest == 0 || bytes.size() <= budget.left() / largest) return true;
    Forecast forecast;
    forecast.expect(codec.type);
    codec.layout.emit(bytes, forecast);
    return forecast.bytes() <= budget.left();
}

}  // namespace

const ValueCodec& make_value_codec(const Description& type) {
    return *new ValueCodec{type};
}

std::vector<std::byte> encode_with(const ValueCodec& codec, const void* value) {
    std::vector<std::byte> bytes;
    // Most messages are small, and then this is the only allocation.
    bytes.reserve(codec.layout.fixed_size() != 0 ? codec.layout.fixed_size() : 128);
    ByteWriter out{bytes};
    codec.plan.encode(value, out);
    return bytes;
}

std::vector<std::byte> encode_shown(const ConstValue& value) {
    std::vector<std::byte> bytes;
    ByteWriter out{bytes};
    encode_value(ValueAccess::view_of(value), out);
    return bytes;
}

Result<> decode_with(const ValueCodec& codec, void* value, Bytes bytes, const LoadOptions& options) {
    std::string flaw = find_flaw(codec.layout, bytes, options.limits);
    if (flaw.empty()) {
        Budget budget{options.limits.max_memory};
        if (!may_fit(codec, bytes, budget)) return Error(from_source(options.source, budget.complaint()));
        Decoding from{ByteReader{bytes}, budget};
        if (codec.plan.decode(from, value)) return {};
        flaw = std::move(from.error);
    }
    return Error(from_source(options.source, flaw));
}

Result<> DecodeInto::operator()(const Value& value, Bytes bytes, const LoadOptions& options) const {
    return value.try_edit([&](const Value& plain) -> Result<> {
        const ConstValueView view = ValueAccess::view_of(plain);
        const ValueCodec codec{view.type()};
        // A description cannot move a value, so a trial finds what would be refused part of the way through.
        if (Result<> trial = decode_with(codec, Temporary{view.type()}.get(), bytes, options); !trial)
            return trial;
        // The bytes may be part of the value that is about to be overwritten.
        const std::vector<std::byte> copy(bytes.begin(), bytes.end());
        Budget budget{options.limits.max_memory};
        Decoding from{ByteReader{copy}, budget};
        if (decode_value(from, ValueView::from_const(view))) return {};
        return Error(from_source(options.source, from.error));
    });
}

}  // namespace weft::detail::saving
