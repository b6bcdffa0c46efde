<html>
  <span id="first">First</span><span id="second">Second</span><span id="blank"> </span>
  <button case="labelledby beats a label and content" _labelledby="#second #first" aria-label="Label">Content</button>
  <button case="an empty reference falls back" _labelledby="#blank" aria-label="Label">Content</button>
  <button case="labelledby may name itself" id="self" _labelledby="#self #first">Delete</button>
  <span id="chained" _labelledby="#first">Own words</span>
  <button case="labelledby is followed once" _labelledby="#chained"/>
  <button case="a label beats content" aria-label="Label" title="Title">Content</button>
  <button case="a blank label does not" aria-label="  ">Content</button>
  <button case="content beats a title" title="Title">Content</button>
  <button case="a title is the last resort" title="Title"/>
  <nav case="a landmark is not named by content">Content</nav>
  <button case="what is not rendered has no name" flags="UNRENDERED">Content</button>
</html>
