#pragma once

#include <cleave/lazy.hpp>
#include "sample/gram.hpp"
#include "sample/lineage.hpp"
#include "sample/moments.hpp"
#include "sample/origin.hpp"
#include "sample/row_set.hpp"

#include <cleave/sample.hpp>
#include <cleave/trace.hpp>

#include <memory>
#include <string>
#include <vector>

namespace cleave::detail {

class View;
using ViewPtr = std::shared_ptr<const View>;

struct DatasetClasses {
  std::vector<std::string> names;
  std::vector<double> costs{};  // as in Table
};

// How a view's classes relate to the dataset's.
struct Classes {
  Labelling labelling;
  Tally tally;
  std::shared_ptr<const DatasetClasses> dataset;
};

// What lies behind a Sample. This class computes every moment from the rows, which is all that --no-reuse
// does. Its subclasses, in feature_routes.cpp and row_routes.cpp, override the compute functions where there
// is a faster route.
class View {
 public:
  using RowsFn = std::function<const std::vector<RowId>&()>;

  View(SourcePtr source, Classes classes, bool reuse, RowsFn rows);
  virtual ~View() = default;

  const SourcePtr& source() const { return source_; }
  const Classes& classes() const { return classes_; }
  bool reuse() const { return reuse_; }
  // Sparse rows are read again sooner than dense moments are mapped or merged.
  bool shares_moments() const { return reuse_ && source_->sparse() == nullptr; }
  std::size_t size() const { return size_; }
  const arma::vec& counts() const { return classes_.tally.weights; }
  double total_weight() const { return arma::accu(counts()); }
  std::size_t features() const { return source_->features(); }
  bool is_wide() const { return features() > size(); }
  const std::vector<RowId>& rows() const { return rows_(); }

  std::vector<RowId> rows_of_class(ClassId k) const;  // all for no_class
  const std::vector<ClassId>& labels() const;
  const arma::vec& weights() const;
  virtual const SparseRows& sparse_rows() const;
  virtual const arma::mat& means() const { return summary().means; }
  virtual const arma::mat& class_squares() const { return summary().squares; }
  virtual arma::vec within_squares() const { return arma::sum(class_squares(), 1); }
  // Class k's scatter, or the pooled scatter for no_class.
  const arma::mat& scatter(ClassId k) const;
  virtual arma::mat compute_scatter(ClassId k) const;  // the same, not kept

  // An upper triangle R with R'R = scatter(k), from the rows, and so with twice the digits.
  const arma::mat& root(ClassId k) const;

  // The moments of all the classes together.
  struct Totals {
    arma::vec mean;
    arma::vec squares;  // exactly 0 for a constant feature
  };
  const Totals& totals() const;
  arma::mat centred_means() const;  // likewise
  arma::mat between_factor() const;
  virtual arma::mat total_scatter() const;

  // A Gram matrix that holds these rows, and perhaps others.
  virtual std::shared_ptr<const Gram> gram() const { return own_gram(); }
  const std::shared_ptr<const Gram>& own_gram() const;

  // If the features are an origin's, perhaps rescaled, and the rows a fold's: what an expansion can share.
  struct Shared {
    std::shared_ptr<const Origin> origin;
    RowSetPtr rows;
    Classes classes;                          // of `rows`
    std::shared_ptr<const Affine> scaling{};  // diagonal, or null
    arma::vec class_factors{};                // of the weights, or empty
  };
  virtual std::optional<Shared> shared() const { return std::nullopt; }

 protected:
  const Summary& summary() const;
  virtual Summary compute_summary() const;
  virtual arma::mat compute_root(ClassId k) const;

 private:
  Summary overall() const;

  SourcePtr source_;
  Classes classes_;
  bool reuse_;
  std::size_t size_;
  RowsFn rows_;
  Lazy<std::vector<ClassId>> labels_;
  Lazy<arma::vec> weights_;
  Lazy<SparseRows> sparse_rows_;
  Lazy<Summary> summary_;
  Lazy<Totals> totals_;
  LazyMap<ClassId, arma::mat> scatters_;
  LazyMap<ClassId, arma::mat> roots_;
  Lazy<std::shared_ptr<const Gram>> gram_;
};

// Each takes a fast route if its parent allows reuse.
ViewPtr listed_view(SourcePtr source, Classes classes, bool reuse, std::vector<RowId> rows);
ViewPtr plain_view(SourcePtr source, Classes classes, const ViewPtr& same_rows);  // takes none
ViewPtr fold_view(std::shared_ptr<const Origin> origin, RowSetPtr rows, Classes classes);
ViewPtr mapped_view(const ViewPtr& parent, std::shared_ptr<const Affine> map);
ViewPtr expanded_view(const ViewPtr& parent, const FeatureMapPtr& map);
enum class Dropped { any, constant };  // what is known of the other features, in the parent's rows
ViewPtr selected_view(const ViewPtr& parent, const std::vector<std::uint32_t>& columns, Dropped dropped);
ViewPtr regrouped_view(const ViewPtr& parent, std::vector<ClassId> new_class);
ViewPtr class_weighted_view(const ViewPtr& parent, const arma::vec& factors);

// A way to a view's moments: those of another view, through a sparse map.
struct Detour {
  ViewPtr from;
  Affine map;
};
using DetourFn = std::function<std::optional<Detour>()>;

// The rows of `like`, with the features of `source`. `find_detour` is called when a moment is first needed.
ViewPtr detoured_view(SourcePtr source, const ViewPtr& like, DetourFn find_detour);

// The parent's rows, for a view that has the same ones.
View::RowsFn rows_of(ViewPtr parent);

// What the methods of one training set have computed, by the view that they computed it on.
struct Memo : LazyMap<std::pair<const View*, std::string>, std::shared_ptr<const void>> {};

struct FitContext {
  std::uint64_t seed = 0;
  Trace trace{};
  // Owned by the training set, so that what it holds may hold Samples. Empty for a view that it does not
  // hold.
  std::weak_ptr<Memo> memo{};
  Lineage lineage{};
};

// The SDK's own way into a Sample.
struct Inside {
  static const ViewPtr& view(const Sample& sample) { return sample.view_; }
  static const Lineage& lineage(const Sample& sample) { return sample.context_->lineage; }
};

}  // namespace cleave::detail
