// All of Weft's calls to MPI. An exchange is the "nonblocking consensus" of Hoefler, Siebert and Lumsdaine. A
// rank sends in synchronous mode, so a send completes only when its receive has begun. It takes whatever
// comes meanwhile, and joins a nonblocking reduction once its own sends are complete. When that reduction
// ends, all sends everywhere have been matched. So a rank pays for its own partners, and a logarithm of the
// rest.

#include <weft/shard/ranks/cluster.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string_view>
#include <thread>

#ifdef WEFT_WITH_MPI
#include <mpi.h>
#endif

#include <weft/base/detail/text.hpp>
#include <weft/shard/ranks/private/network.hpp>

namespace weft::detail::sharding {
namespace {

#ifdef WEFT_WITH_MPI

bool ask(int (*question)(int*)) {
    int answer = 0;
    question(&answer);
    return answer != 0;
}

std::size_t ask(int (*question)(MPI_Comm, int*), MPI_Comm communicator) {
    int answer = 0;
    question(communicator, &answer);
    return static_cast<std::size_t>(answer);
}

class MpiWire final : public Wire {
public:
    MpiWire(MPI_Comm original, std::size_t most_bytes, bool ends_mpi)
        : Wire(ask(MPI_Comm_rank, original), ask(MPI_Comm_size, original)),
          most_bytes_(most_bytes),
          ends_mpi_(ends_mpi) {
        MPI_Comm_dup(original, &communicator_);
        MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
    }
    ~MpiWire() override {
        if (ask(MPI_Finalized)) return;
        MPI_Comm_free(&communicator_);
        if (ends_mpi_) MPI_Finalize();
    }

    [[nodiscard]] bool is_open() const override { return !ask(MPI_Finalized); }

    std::vector<Packet> exchange(const std::vector<Packet>& packets, Ballot& ballot) noexcept override {
        // A rank can be one exchange ahead of another but never two, so two tags keep them apart.
        tag_ = 1 - tag_;
        std::vector<MPI_Request> sends = start_sends(packets);
        Arrivals arrivals;
        while (!are_complete(sends)) poll(arrivals);
        std::vector<MPI_Request> reduction(1);
        MPI_Iallreduce(MPI_IN_PLACE, ballot.data(), static_cast<int>(ballot.size()), MPI_INT, MPI_MIN,
                       communicator_, reduction.data());
        while (!are_complete(reduction)) poll(arrivals);
        MPI_Waitall(static_cast<int>(arrivals.receives.size()), arrivals.receives.data(),
                    MPI_STATUSES_IGNORE);

        std::vector<Packet> received;
        for (auto& [source, parts] : arrivals.parts) {
            std::vector<std::byte>& whole = received.emplace_back(Packet{source, std::move(parts[0])}).bytes;
            for (std::size_t next = 1; next < parts.size(); ++next)
                whole.insert(whole.end(), parts[next].begin(), parts[next].end());
        }
        return received;
    }

    void broadcast(std::vector<std::byte>& bytes, std::size_t root) noexcept override {
        std::uint64_t total = bytes.size();
        MPI_Bcast(&total, 1, MPI_UINT64_T, static_cast<int>(root), communicator_);
        bytes.resize(static_cast<std::size_t>(total));
        each_part(bytes.size(), [&](std::size_t start, int count) {
            MPI_Bcast(bytes.data() + start, count, MPI_BYTE, static_cast<int>(root), communicator_);
        });
    }

private:
    struct Arrivals {
        /// By their source. MPI matches the messages of one source in the order of sending.
        std::map<std::size_t, std::vector<std::vector<std::byte>>> parts;
        std::vector<MPI_Request> receives;
    };

    /// Calls `use(start, count)` for each message that so many bytes take, which is at least one.
    template <class Use>
    void each_part(std::size_t total, Use use) const {
        for (std::size_t start = 0; start == 0 || start < total; start += most_bytes_)
            use(start, static_cast<int>(std::min(most_bytes_, total - start)));
    }

    [[nodiscard]] std::vector<MPI_Request> start_sends(const std::vector<Packet>& packets) const {
        std::vector<MPI_Request> sends;
        for (const Packet& packet : packets) {
            each_part(packet.bytes.size(), [&](std::size_t start, int count) {
                MPI_Issend(packet.bytes.data() + start, count, MPI_BYTE, static_cast<int>(packet.rank), tag_,
                           communicator_, &sends.emplace_back());
            });
        }
        return sends;
    }

    static bool are_complete(std::vector<MPI_Request>& requests) {
        int complete = 0;
        MPI_Testall(static_cast<int>(requests.size()), requests.data(), &complete, MPI_STATUSES_IGNORE);
        return complete != 0;
    }

    /// Starts to receive a message, if one is waiting.
    void poll(Arrivals& arrivals) const {
        int found = 0;
        MPI_Message message = MPI_MESSAGE_NULL;
        MPI_Status status;
        MPI_Improbe(MPI_ANY_SOURCE, tag_, communicator_, &found, &message, &status);
        // There may be more ranks than cores.
        if (found == 0) return std::this_thread::yield();
        int count = 0;
        MPI_Get_count(&status, MPI_BYTE, &count);
        // The bytes of a part stay where they are when the list of parts grows.
        std::vector<std::byte>& part =
            arrivals.parts[static_cast<std::size_t>(status.MPI_SOURCE)].emplace_back(
                static_cast<std::size_t>(count));
        MPI_Imrecv(part.data(), count, MPI_BYTE, &message, &arrivals.receives.emplace_back());
    }

    MPI_Comm communicator_ = MPI_COMM_NULL;
    std::size_t most_bytes_;
    bool ends_mpi_;
    int tag_ = 0;
};

/// Null if nothing started this process as a rank. MPI would then start a daemon of its own.
std::unique_ptr<Wire> join_launched_ranks() {
    const bool is_running = ask(MPI_Initialized);
    const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
    if (!is_running &&
        std::ranges::none_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"}, is_set))
        return nullptr;
    if (ask(MPI_Finalized))
        fail(
            "Cluster::launched(): MPI has ended, and cannot start again. Keep one Cluster for the whole "
            "run.");
    int provided = 0;
    if (!is_running) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    return std::make_unique<MpiWire>(MPI_COMM_WORLD, largest_message, !is_running);
}

constexpr std::string_view why_alone =
    "MPI does not connect it to the others. Use the mpirun of the MPI that Weft was built with, or give srun "
    "an --mpi that suits it, such as --mpi=pmix.";

#else

constexpr std::string_view without_mpi =
    "this Weft was built without MPI. Install MPI and build it again, or run one process with threads.";

std::unique_ptr<Wire> join_launched_ranks() {
    return nullptr;
}

constexpr std::string_view why_alone = without_mpi;

#endif

/// Each of several processes would otherwise run the whole simulation, and write the same files.
void require_launched_alone() {
    // The first that is set decides, since mpirun may itself run within a step of a Slurm job.
    for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        const char* count = std::getenv(name);
        if (count == nullptr) continue;
        if (parse_integer<unsigned>(count).value_or(1) <= 1) return;
        fail({"The program was started as one of ", count, " ranks, but ", why_alone,
              " If each is meant to run by itself, unset ", name, "."});
    }
}

}  // namespace

#ifdef WEFT_WITH_MPI

std::unique_ptr<Wire> open_wire(int communicator, std::size_t most_bytes) {
    if (!ask(MPI_Initialized) || ask(MPI_Finalized))
        fail("Cluster::over(): MPI is not running. Call MPI_Init_thread first, or use Cluster::launched().");
    MPI_Comm given = MPI_Comm_f2c(static_cast<MPI_Fint>(communicator));
    if (given == MPI_COMM_NULL)
        fail("Cluster::over() was given MPI_COMM_NULL. Call it only on the ranks of the communicator.");
    return std::make_unique<MpiWire>(given, most_bytes, false);
}

#else

std::unique_ptr<Wire> open_wire(int, std::size_t) {
    fail({"Cluster::over(): ", without_mpi});
}

#endif

}  // namespace weft::detail::sharding

namespace weft::shard {

Cluster Cluster::launched() {
    Cluster cluster{std::make_shared<detail::sharding::Network>(detail::sharding::join_launched_ranks())};
    if (cluster.size() == 1) detail::sharding::require_launched_alone();
    return cluster;
}

Cluster Cluster::over(int communicator) {
    return Cluster{std::make_shared<detail::sharding::Network>(detail::sharding::open_wire(communicator))};
}

}  // namespace weft::shard
