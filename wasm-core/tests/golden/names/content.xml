<html>
  <button case="inline parts join">Sa<b>ve</b></button>
  <button case="blocks stand apart"><div>Save</div><div>draft</div></button>
  <button case="white space collapses">  Save
    draft </button>
  <a case="an image lends its alt" href="/"><img alt="Home"/> page</a>
  <button case="an icon lends its title"><svg _title="Close"/></button>
  <button case="hidden parts are left out">Save<span aria-hidden="true"> icon</span><span flags="UNRENDERED"> tip</span></button>
  <span id="hidden" flags="UNRENDERED">Hidden <span aria-hidden="true">label</span></span>
  <button case="a hidden reference counts whole" _labelledby="#hidden"/>
  <div case="a submenu is no part of its item" role="menuitem">File<div role="menu"><div role="menuitem">Open</div></div></div>
</html>
