// From a document to a binary save.

#include <weft/save/binary/private/binary.hpp>

namespace weft::detail::saving {
namespace {

/// Notes where the large blocks go, so that the file is allocated once and each is copied once.
class Writer {
public:
    std::vector<std::byte> run(const Document& document) {
        list(document.types, [&](const auto& entry) { type(entry.second); });
        out_.raw(encode(document.time));
        block(document.free);
        list(document.retired, [&](std::uint32_t slot) { out_.count(slot); });
        for (const auto* tables : {&document.tables, &document.sets}) {
            list(*tables, [&](const SavedTable& it) { table(it); });
        }
        for (const auto* all : {&document.links, &document.removals}) {
            list(*all, [&](const SavedHandles& it) {
                out_.count(it.type->index);
                block(it.handles);
            });
        }
        list(document.resources, [&](const SavedValues& it) { values(it); });
        list(document.events, [&](const SavedValues& it) {
            out_.count(it.count);
            values(it);
        });
        list(document.systems, [&](const SavedSystem& it) { system(it); });
        return assemble();
    }

private:
    template <class Items, class Write>
    void list(const Items& items, Write write) {
        out_.count(items.size());
        for (const auto& item : items) write(item);
    }

    void block(const Blob& blob) {
        out_.count(blob.bytes().size());
        blocks_.emplace_back(out_.size(), blob.bytes());
    }

    void type(const SavedType& it) {
        out_.count(static_cast<std::uint64_t>(it.category));
        out_.text(it.name);
        out_.count(it.version);
        if (it.layout) it.layout->write(out_);
    }

    void values(const SavedValues& it) {
        out_.count(it.type->index);
        block(it.values);
    }

    void table(const SavedTable& it) {
        block(it.entities);
        list(it.columns, [&](const SavedValues& column) {
            values(column);
            block(column.marks);
        });
    }

    void system(const SavedSystem& it) {
        out_.text(it.name);
        out_.count(it.last_run);
        list(it.locals, [&](const SavedLocal& local) {
            out_.count(local.ordinal);
            values(local.value);
        });
        list(it.readers, [&](const SavedReader& reader) {
            out_.count(reader.type->index);
            out_.count(reader.ordinal);
            out_.number(static_cast<std::uint64_t>(reader.position), 8);
        });
    }

    [[nodiscard]] std::vector<std::byte> assemble() const {
        std::size_t size = header_size + small_.size() + checksum_size;
        for (const auto& [position, bytes] : blocks_) size += bytes.size();
        std::vector<std::byte> file;
        file.reserve(size);
        ByteWriter out{file};
        out.raw(bytes_of(magic));
        out.number(format_version, 4);
        out.number(size, 8);
        std::size_t done = 0;
        for (const auto& [position, bytes] : blocks_) {
            out.raw(Bytes{small_}.subspan(done, position - done));
            out.raw(bytes);
            done = position;
        }
        out.raw(Bytes{small_}.subspan(done));
        out.number(checksum(file), checksum_size);
        return file;
    }

    std::vector<std::byte> small_;
    ByteWriter out_{small_};
    std::vector<std::pair<std::size_t, Bytes>> blocks_;
};

}  // namespace

std::vector<std::byte> write_binary(const Document& document) {
    return Writer{}.run(document);
}

}  // namespace weft::detail::saving
