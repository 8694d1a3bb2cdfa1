#pragma once

#include "config/experiment.hpp"
#include "registry/registry.hpp"

#include <cleave/classifier.hpp>

#include <memory>
#include <vector>

namespace cleave {

using ClassifierPtr = std::shared_ptr<const Classifier>;

// A chain as one classifier: each wrapper is handed the rest, and a two-class classifier gets one more.
class BuiltChain {
 public:
  BuiltChain(const Chain& chain, const Registry& registry);

  const ClassifierPtr& classifier() const { return whole_; }
  const std::vector<const Plugin*>& plugins() const { return plugins_; }  // all that it runs
  const Classifier& last() const { return *last_; }
  const Wrapper& wrapper(std::size_t stage) const { return *wrappers_.at(stage); }

  // The same wrappers before a stand-in for the last stage.
  ClassifierPtr ending_in(ClassifierPtr last) const;
  // Its first `stages` wrappers before any classifier.
  ClassifierPtr cut_short(std::size_t stages, ClassifierPtr rest) const;

  // What a fit on data of some shape would be like.
  struct Outlook {
    Shape last;  // as the last stage sees it
    bool probabilities = false;
  };
  // Throws Infeasible if a stage cannot take such data.
  Outlook check(const Shape& shape) const;

 private:
  std::vector<const Plugin*> plugins_;
  std::vector<std::shared_ptr<const Wrapper>> wrappers_;
  std::shared_ptr<const Wrapper> for_many_classes_;  // null unless the last stage needs it
  ClassifierPtr last_;
  ClassifierPtr whole_;
};

}  // namespace cleave
