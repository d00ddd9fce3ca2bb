// Code generated from package table. DO NOT EDIT.

package abi

// Checksum identifies the table from which the functions were numbered.
const Checksum = attributesChecksum ^
	collectivesChecksum ^
	communicatorsChecksum ^
	conversionsChecksum ^
	datatypesChecksum ^
	environmentChecksum ^
	errorsChecksum ^
	filesChecksum ^
	infoChecksum ^
	messagesChecksum ^
	privateChecksum ^
	processesChecksum ^
	requestsChecksum ^
	sessionsChecksum ^
	toolsChecksum ^
	topologiesChecksum ^
	windowsChecksum

const chapterShift = 10

var functionNames = [...][]string{
	attributesNames,
	collectivesNames,
	communicatorsNames,
	conversionsNames,
	datatypesNames,
	environmentNames,
	errorsNames,
	filesNames,
	infoNames,
	messagesNames,
	privateNames,
	processesNames,
	requestsNames,
	sessionsNames,
	toolsNames,
	topologiesNames,
	windowsNames,
}

func (x *call) dispatch(chapter, number int) error {
	switch chapter {
	case 0:
		return x.dispatchAttributes(number)
	case 1:
		return x.dispatchCollectives(number)
	case 2:
		return x.dispatchCommunicators(number)
	case 3:
		return x.dispatchConversions(number)
	case 4:
		return x.dispatchDatatypes(number)
	case 5:
		return x.dispatchEnvironment(number)
	case 6:
		return x.dispatchErrors(number)
	case 7:
		return x.dispatchFiles(number)
	case 8:
		return x.dispatchInfo(number)
	case 9:
		return x.dispatchMessages(number)
	case 10:
		return x.dispatchPrivate(number)
	case 11:
		return x.dispatchProcesses(number)
	case 12:
		return x.dispatchRequests(number)
	case 13:
		return x.dispatchSessions(number)
	case 14:
		return x.dispatchTools(number)
	case 15:
		return x.dispatchTopologies(number)
	case 16:
		return x.dispatchWindows(number)
	}
	return errUnsupported
}
