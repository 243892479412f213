// Writes a document as a binary save. The small things are gathered first, with a note of where each large
// block goes, so the file is allocated once and each block is copied once.

#include <weft/save/binary/private/binary.hpp>

#include <algorithm>

#include <weft/save/binary/private/sections.hpp>

namespace weft::detail::saving {
namespace {

class Writer {
public:
    Writer(const Document& document, FileKind file) : document_(document), file_(file) {}

    std::vector<std::byte> run() {
        StateKinds::each([this](auto kind) { section(kind); });
        return assemble();
    }

private:
    void section(auto kind) {
        if (!may_hold(file_, kind)) return;
        const std::size_t start = small_.size();
        const std::size_t earlier_blocks = blocks_.size();
        start_section(out_, section_name(kind), true);
        const std::size_t content = small_.size();
        write(kind);
        if (holds_nothing(Bytes{small_}.subspan(content))) {
            small_.resize(start);
            blocks_.resize(earlier_blocks);
            return;
        }
        std::uint64_t size = small_.size() - content;
        for (std::size_t i = earlier_blocks; i < blocks_.size(); ++i) size += blocks_[i].second.size();
        for (std::size_t at = content - section_size_bytes; at < content; ++at, size >>= 8U)
            small_[at] = static_cast<std::byte>(size);
    }

    void write(state::Types) {
        list(document_.types, [&](const auto& entry) { type(entry.second); });
    }
    void write(state::Clocks) { out_.raw(encode(document_.time)); }
    void write(state::Slots) {
        block(document_.free);
        list(document_.retired, [&](std::uint32_t slot) { out_.count(slot); });
    }
    void write(state::Tables) { tables(document_.tables); }
    void write(state::Sets) { tables(document_.sets); }
    void write(state::Links) {
        list(document_.links, [&](const SavedLinks& it) {
            out_.count(it.type->index);
            block(it.pairs);
        });
    }
    void write(state::Removals) { handles(document_.removals); }
    void write(state::Resources) {
        list(document_.resources, [&](const SavedValues& it) { values(it); });
    }
    void write(state::Events) {
        list(document_.events, [&](const SavedValues& it) {
            out_.count(it.count);
            values(it);
        });
    }
    void write(state::Systems) {
        list(document_.systems, [&](const SavedSystem& it) { system(it); });
    }
    void write(state::TargetOrders) {
        some_links([](const SavedLinks& it) { return it.target_order.size() != 0; },
                   [&](const SavedLinks& it) { block(it.target_order); });
    }
    void write(state::LinkValues) {
        some_links([](const SavedLinks& it) { return it.values.type != nullptr; },
                   [&](const SavedLinks& it) {
                       out_.count(it.symmetric ? 1 : 0);
                       it.type->layout->write(out_);
                       block(it.values.values);
                   });
    }
    void write(state::Switches) { handles(document_.switches); }

    /// Writes a list of the chosen kinds of link, each of which starts with its position among all of them.
    template <class Chosen, class Write>
    void some_links(Chosen chosen, Write write_one) {
        out_.count(static_cast<std::uint64_t>(std::ranges::count_if(document_.links, chosen)));
        for (std::size_t position = 0; position < document_.links.size(); ++position) {
            if (!chosen(document_.links[position])) continue;
            out_.count(position);
            write_one(document_.links[position]);
        }
    }

    template <class List, class Write>
    void list(const List& all, Write write_one) {
        out_.count(all.size());
        for (const auto& one : all) write_one(one);
    }

    void block(const Blob& blob) {
        out_.count(blob.bytes().size());
        blocks_.emplace_back(out_.size(), blob.bytes());
    }

    void type(const SavedType& it) {
        out_.count(static_cast<std::uint64_t>(it.category));
        out_.text(it.name);
        out_.count(it.version);
        if (it.category != Category::link) it.layout->write(out_);
    }

    void values(const SavedValues& it) {
        out_.count(it.type->index);
        block(it.values);
    }

    void handles(const std::vector<SavedHandles>& all) {
        list(all, [&](const SavedHandles& it) {
            out_.count(it.type->index);
            block(it.handles);
        });
    }

    void tables(const std::vector<SavedTable>& all) {
        list(all, [&](const SavedTable& table) {
            block(table.entities);
            list(table.columns, [&](const SavedValues& column) {
                values(column);
                block(column.marks);
            });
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
        out.raw(bytes_of(magic_of(file_)));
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

    const Document& document_;
    FileKind file_;
    std::vector<std::byte> small_;
    ByteWriter out_{small_};
    std::vector<std::pair<std::size_t, Bytes>> blocks_;
};

}  // namespace

std::vector<std::byte> write_binary(const Document& document, FileKind file) {
    return Writer{document, file}.run();
}

}  // namespace weft::detail::saving
